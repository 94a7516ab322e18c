<?php
// Runs first in every PHP process of a test command. In PHPUnit's, it asks for a JUnit report.
// It is one closure, so that it leaves no name behind for the tests to meet.
call_user_func(function () {
    $args = isset($_SERVER['argv']) ? $_SERVER['argv'] : array('');
    $program = array_shift($args);
    if (!preg_match('/^((simple-)?phpunit(-[\d.]+)?(\.phar)?|pest)$/', basename((string) $program))) {
        return;
    }

    // Takes every runner's hook out of the environment, so that runners which the tests start do not report.
    foreach (file(__DIR__ . '/added', FILE_IGNORE_NEW_LINES) as $line) {
        list($variable, $added) = explode('=', $line, 2);
        $value = getenv($variable);
        if ($value === false) {
            continue;
        }
        $rest = str_replace($added . $added[0], $added[0], $added[0] . $value . $added[0]);
        if ($rest === $added[0]) {
            putenv($variable);
            unset($_SERVER[$variable], $_ENV[$variable]);
        } else {
            $_SERVER[$variable] = substr($rest, 1, -1);
            putenv("$variable={$_SERVER[$variable]}");
            if (isset($_ENV[$variable])) {
                $_ENV[$variable] = $_SERVER[$variable];
            }
        }
    }

    // There can be only one report, and the command may go on to read its own.
    $leftAlone = '/^(-h|--(log-junit|help|version|(atleast|check)-version|list-.*|\w+-configuration|warm-.*))(=|$)/';
    if (preg_grep($leftAlone, $args)) {
        return;
    }

    // Stopping at the first failure would let an old failure hide a new one. No option overrides the settings file.
    $args = array_values(preg_grep('/^--stop-on-/', $args, PREG_GREP_INVERT));
    $named = array_keys(preg_grep('/^(-c|--(no-)?configuration)/', $args));
    $found = array_filter(array('phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'), 'is_file');
    $settings = $named ? '' : (string) reset($found);
    if ($named && preg_match('/^(-c|--configuration)$/', $args[$named[0]]) && isset($args[$named[0] + 1])) {
        $settings = $args[$named[0] + 1];
    }
    $text = is_file($settings) ? file_get_contents($settings) : '';
    $patient = preg_replace('/\sstopOn\w+\s*=\s*(["\'])true\1/', '', $text);
    // Beside the original, since its paths are relative to it.
    $copy = realpath(dirname($settings) ?: '.') . '/.readback-phpunit-' . getmypid() . '.xml';
    if ($patient !== $text && @file_put_contents($copy, $patient)) {
        array_splice($args, $named ? $named[0] : 0, $named ? 2 : 0, array('--configuration', $copy));
    }

    // An empty report shows a run that was cut short.
    $report = sprintf('%s/records/phpunit.%.0f.%d', __DIR__, microtime(true) * 1000, getmypid());
    touch($report);
    $GLOBALS['argv'] = $_SERVER['argv'] = array_merge(array($program, '--log-junit', $report), $args);
    $GLOBALS['argc'] = $_SERVER['argc'] = count($_SERVER['argv']);
});
