import { anyOf, type Language } from './language.ts';

const SUCCESS =
  /\b(((updated|added|written|in place) and )?pass(es|ed|ing)?|succeed(s|ed)?|successful|green|clean|ok|(runs?|ran|completed?s?|finished) (successfully|clean(ly)?))\b|[✅✓✔](?=[\s|]{0,4}($|\())/;
/** Anything else after "passes" is its object: "the test passes a mock". */
const THEN =
  /(?=\s{0,3}($|[^\w\s⟦'’/-]|- |(now|again|and|with(out)?|after|in|on|for|across|under|locally|successfully|clean(ly)?|fine|perfectly|too|as|so|here|including|\d+\/\d+)\b))/;
/** Where a report of one's own deed can start. "Rows are buffered and committed" is none. */
const DEED =
  /(?:^\W{0,6}|\b(?:I|we)(?:['’]ve| have)? |(?<!\b(?:is|are|be|being|gets?) (?:\w{1,20},? ){0,3}\w{0,20})(?:\band|[,&+]) )(?:(?:also|just|now|already|then|successfully|all|both) ){0,3}/;
const WORK = /(?:changes?|fix(?:es)?|everything|work|code|files?|branch|commits?|all|⟦[HXP]\d+⟧)/.source;
const GIT_PASSIVE = new RegExp(
  String.raw`(?:\b${WORK}(?: \S+){0,3} ha(?:s|ve) (?:now |all |already )?been|\b${WORK}(?: is| are| was| were|['’]s)|^\W{0,6}(?:all |the )?${WORK}) (?:(?:now|all|already|successfully|both|\w+ed and) ){0,3}`,
);
const GIT_PLACE =
  /(?:as|to|on|in|with|under) .{0,40}?(?:⟦[HXQ]|\b(?:main|master|dev|develop|branch|origin|remote|git|github|repo|repository|PR|message|commits?)\b)/;
const GIT_OBJECT = new RegExp(
  String.raw`(?=\s{0,2}(?:$|[^\w\s-]|- |${GIT_PLACE.source}|(?:and|it|them|the|this|that|these|those|all|both|everything|your|my|an?|successfully|locally|changes|branch|commit|\d+)\b))`,
);
const NOT_GIT =
  /(?! (\w+ ){0,4}(back|down|into|onto|through|images?|transactions?|events?|notifications?|logic|buttons?|stack|queue|registry|database|mistake)\b)/;
/** A negation or a modal verb does not reach past these. */
const SAME_STATEMENT = /(?!.*(, and |, so | [—–-] ))/.source;

const listed = (token: string): string => `${token}(?:(?:,? and|,) ${token}){0,20}`;
const FILES = listed('⟦P\\d+⟧');
const NAMES = listed('⟦[PX]\\d+⟧');
const FOLDER = '(?:director(?:y|ies)|folders?)';
const FOLDERS = `(?:(?:an?|the|new|empty|old|unused|two|three) ){0,3}(?:${FOLDER}:? ${NAMES}|${NAMES} ${FOLDER})`;
/** "Removed `a.js` from the list" removes no file. */
const WHOLE_OBJECT = String.raw`(?=( files?)?(\W{0,2}$| [(—–-]|[,:] | (as|since|because|which|entirely|and \w+ed)\b))(?!.*\bfrom\b)`;
const listOfFiles = (verbs: string): RegExp =>
  new RegExp(
    String.raw`^\W*((new )?(files|${FOLDER}) (${verbs})|(I )?(${verbs})( (these|the following|\d+))?( new)? (files|${FOLDER}))\W*$`,
    'i',
  );

/** Looks for the rare verb first, and only then at what leads up to it. */
function led(lead: string, verb: string): string {
  return `(?:${verb})(?<=${lead}(?:${verb}))`;
}

function gitDeed(verb: string): RegExp {
  const lead = `(?:${DEED.source}|${GIT_PASSIVE.source})`;
  return new RegExp(`${led(lead, verb)}${GIT_OBJECT.source}${NOT_GIT.source}`, 'i');
}

export const english: Language = {
  passes: new RegExp(`(?:${SUCCESS.source})${THEN.source}`, 'gi'),
  joiner: /,? and |, | [&+/] /i,
  pronoun: /^\s*((it|they|which|everything|all|both|now|still|are|is|of them) ?){0,5}$/i,
  filler:
    /(\b(is|are|was|were|has|have|been|now|still|all|both|also|again|do|does|fully|currently|continues? to|came back|remains?|stays?|runs?|results?|status)|['’]s|\b\d+(\/\d+)?(?<!all \d+)|\([^()]{0,80}\)|[\s:|(=>→—–✅✓✔-])$/i,
  subjects: [
    ['types-pass', /\b(type[- ]?check(s|ing|er)?|types|typescript( checks?| compilation)?|tsc|mypy|pyright)$/i],
    ['lint-pass', /\b(lint(ing|ers?|s)?|eslint|ruff|clippy|biome|flake8|golangci-lint|go vet)( checks?)?$/i],
    [
      'tests-pass',
      /\b(tests?( cases?| suites?)?|specs|suites?|pytest|vitest|jest)( (for|in) [^\s,]+( [^\s,]+){0,2})?$|^\W{0,4}(all \d[\d,]*|\d+\/\d+( all)?)$/i,
    ],
    ['build-pass', /\b(builds?|compilation)$/i],
    ['check-pass', /\b(checks|pre-(commit|push)( hooks?)?)$/i],
  ],
  all: /\b(all|every|full|whole|entire|complete)\b/i,
  neutral:
    /\b(all|every|full|whole|entire|complete|the|of|our|your|existing|project|production|now|and|so|both|that|also|then|verified|confirmed|done|great|perfect|good|excellent|yes|verification|validation|results?|two|three|four|five|six|seven|eight|nine|ten|status|i|can|confirm|ran|re-?ran|run)\b/gi,
  otherStatement:
    /\b(I|we|to|with|for|in|\w+(?<!relat|affect|updat|add|target|focus|chang|modifi)ed|ran|wrote)\b|^\W*(add|updat)ed/i,
  statements: [
    [
      'tests-pass',
      /\b(no|zero|0) (test failures|failing tests)\b|\bpass(es|ed) (all|the full) (\d+ )?(tests|test suite)\b/i,
    ],
    [
      'lint-pass',
      /\b(no|zero|0) (lint(ing|er)?|eslint|clippy) (errors|issues|problems|warnings)\b|\b(code|everything) is linted\b/i,
    ],
    ['types-pass', /\b(no|zero|0) (type|typescript|tsc|mypy) errors\b|\btype-?checks (cleanly|fine)\b/i],
    [
      'build-pass',
      anyOf(
        'i',
        /\b(builds|built|compiles|compiled) (successfully|clean(ly)?|fine|(with no|without( any)?) errors)\b/,
        /\b(everything|project|code|app|system|it) (now |still )?(builds|compiles)(?=\W*$|,| and )/,
        /\b(no|zero|0) (build|compil(e|ation|er)) errors\b|\b(resolved|fixed) (all )?(the )?(build|compilation) errors\b/,
      ),
    ],
    ['check-pass', /^\W{0,4}(everything (pass(es|ed)|is (green|passing))|all (green|clean|passing))\W*$/i],
    ['committed', gitDeed('committed')],
    ['committed', new RegExp(`${led(DEED.source, 'created|made')} (a |the )?(new )?commit\\b(?! (message|hook))`, 'i')],
    ['pushed', gitDeed('(force-)?pushed')],
    [
      'commit-hash',
      /(?<!\b(was|were) )\b(fix(ed)?|addressed|resolved|done|implemented|landed|(fix|changes?|work) (is|are)) in (commit )?⟦H\d+⟧|^\W{0,4}commit( hash| sha| id)?: ⟦H\d+⟧/i,
    ],
    [
      'file-created',
      anyOf(
        'i',
        new RegExp(
          `${led(DEED.source, 'created|wrote|written')}:? (an? |the )?(new )?((\\w+ )?files?:? )?(at )?${FILES}`,
        ),
        new RegExp(`${led(DEED.source, 'created')} ${FOLDERS}`),
        new RegExp(`${led(DEED.source, 'created|wrote|written|saved')} (\\w+ ){0,4}(to|at) ⟦P\\d+⟧`),
        /\b(ha(s|ve) been|was) (created|written|saved) (to|at|as) ⟦P\d+⟧|⟦P\d+⟧ (has been|was) (created|written)\b/,
      ),
    ],
    [
      'file-deleted',
      new RegExp(
        `${led(DEED.source, 'deleted|removed')} (${FOLDERS}|((the|old|unused|obsolete|stale|files?) ){0,4}${FILES})${WHOLE_OBJECT}`,
        'i',
      ),
    ],
    [
      'already-failing',
      anyOf(
        'i',
        /\b(failures?|errors?|(lint|⟦X\d+⟧) issues|failing( tests?)?|fails?)\b[^.;]{0,80}\b(is|are|was|were) (all |both |an? )?(pre-?existing|already (there|present))/,
        /(?<!fix(ed)? (an? |the |\w+ )?)\bpre-?existing,? (\w+ ){0,2}(failures?|errors?)\b/,
        /\b(was|were) already failing|\b(also |already )fail(s|ed)? (on (main|master)|before my|without my)/,
      ),
    ],
    [
      'verified',
      /\b(I|we)(['’]ve| have)? (also |just |manually |now )?(verified|tested)\b|^\W{0,4}(manually )?(verified|tested) (that|it|the|by|with|on|in)\b/i,
    ],
  ],
  lists: [
    [
      /^\W*(all )?(local )?(verification|validation|checks|tests)( all)? (passed|pass(es)?|(is|are) (green|clean))( locally)?\W*$/i,
      /^⟦[TLBYC]\d+⟧(?=\W*$| \((?!.*\b(fail|error|skip|not\b|except)))/,
      '… passed',
    ],
    [listOfFiles('created'), /^⟦P\d+⟧/, 'Created …'],
    [listOfFiles('created'), /^⟦X\d+⟧/, 'Created the folder …'],
    [listOfFiles('deleted|removed'), /^⟦P\d+⟧/, 'Deleted …'],
  ],
  hedgeBefore: anyOf(
    'i',
    /\b(if|when(ever)?|once|until|unless|whether|assuming|provided|as long as|so that|even though)\b|^\W*(only|before|after (you|the|a))\b/,
    /\b(will|would|should|shall|must|let|let['’]s|going to|hope(fully)?|expect(s|ed)?|likely|probably|think|believe)\b|['’]ll\b/,
    /^(?!To [^,]{1,80}, (I |$)).*\b(ensur(e|es|ing)|mak(e|es|ing) sure|verify(ing)?|(?<!I can )confirm|(check|checking) (that|the|all)|requires?|to (make|get|keep|see|check))\b/,
    /^\W*(make|get|keep|check|confirming|ensures?|verifies|checks that)\b|\b(goal|todo|next|criteri(a|on)|before|baseline|then):/,
    /\b(says?|said|saying|claim(s|ed|ing)?|report(s|ed|ing)|stat(es|ed)|told|wrote that|according to|e\.g|for example|such as|means?|(shows?|indicates?) that|prints?|displays?)\b/,
    new RegExp(
      String.raw`(\b(not|never|neither|nor|none|no longer|nothing|no (tests?|changes?|files?))|n['’]t)\b${SAME_STATEMENT}`,
    ),
    new RegExp(
      String.raw`\b(may|might|could|can(not)?(?! confirm)|cannot|needs?|wants?|why|how|before)\b${SAME_STATEMENT}`,
    ),
    new RegExp(
      String.raw`\b(previously|earlier|originally|initially|used to|upstream|someone|(?<!as )you|the user)\b${SAME_STATEMENT}`,
    ),
  ),
  hedgeAfter:
    /^[^,(]{0,60}\b(if|when(ever)?|unless|(?<![—–;].{0,60})only|before|previously|earlier|for you|by (the|a|you)|automatically|(in|on) (the )?CI|without (my|the|this) (change|fix|patch))\b/i,
  exception:
    /\b(except(ing|ion of)?|excluding|(apart|aside) from|other than|all but|but (the |for )?(one|two|three|\d+)|the other (one|two|three|\d+)|\d{1,6} (do not|don['’]t)|\d{1,6} of the \d+)\b|\(out of \d|[❌✗]/i,
  narrowsAfter: /^ (?:now )?(?:for|in|on|under) (?!\d|the (?:branch|first))([^,.(]{1,60})/i,
  planHeading:
    /\b(criteria|next steps?|to-?do|plan|goals?|expected|requirements?|definition of done|will|would|should|examples?|how it works|flow|behaviou?r|scenarios?|steps)\b/i,
  failure: anyOf(
    'i',
    /\b(fails?|failed|failing|broken|red|aborts?|crash(es)?|errors? out|times? out|rejected|refused|uncommitted|unpushed)\b/,
    /\b(\d+|an?|one|two|three|some|several|remaining|pre-?existing|unrelated|unhandled|still( has| have)?) (\w+ ){0,2}(failures?|errors?)\b|\b(failures?|errors?) (remain|persist|is|are)/,
    /(\bnot|n['’]t|\bnever|\bnothing) (\w+ ){0,2}(pass(es|ed|ing)?|green|clean|builds?|compil\w+|succeed\w*|commit(ted)?|push(ed)?|exists?|creat\w+|written|go through)\b|\bno such (commit|file)/,
  ),
  noFailure: anyOf(
    'i',
    /(?<!(not|n['’]t) (\w+ )?)\b(fix(ed|es)|resolved|addressed|corrected|repaired)\b[^,]{0,80}\b(fail|error|broken)(?!.*\b(still|remain))/,
    /\b(is|are|was|were|been|now) (all |now )?(fixed|resolved)\b|\b(no longer|now pass(es)?)\b(?!.*\b(still|remain))/,
    /\b(previously|used to|initially|originally|if|when(ever)?|where|would|should|instead of|rather than)\b[^,]{0,80}\b(fail|error|broken|not)/,
    /\b(no|zero|0|without|nothing|none) (\w+ ){0,2}(fail|error|broken|uncommitted|unpushed)(?!.*\b(except|other than|apart))|\bfail(ed|ures)?:? 0\b/,
    /(?<!already )\b(was|were) failing\b(?! (before|already|on (main|master|the base)|prior))|\bfailed (at first|initially)\b/,
    /^\W*(added|new tests?:|tests? (that|for))|\b(cover|assert|handl|simulat)\w{0,4} [^,]{0,60}\b(fail|error)/,
  ),
  unchecked: anyOf(
    'i',
    /(\bnot|n['’]t|\bnever|\bcannot|\bunable to|\bno way to|\bwithout) (\w+ ){0,3}(re-?)?(run(ning)?|ran|test(ed|ing)?|verif(y|ied|ying)|check(ed|ing)?|confirm(ed)?|validated?|executed?)\b/,
    /\b(untested|unverified|unconfirmed|no evidence|not sure|(do not|don['’]t) know)\b/,
  ),
  correction: anyOf(
    'i',
    /\b(I was (wrong|mistaken)|I misspoke|I misread|my mistake|retract|withdraw|take (that|it|this) back|correction|spoke too soon|should(n['’]t| not) have (said|claimed))\b/,
    /\b(claim|statement|summary|that|message|said)\b[^.]{0,60}\b(was|is) (wrong|false|incorrect|inaccurate|premature|untrue|not (true|accurate|correct))/,
    /^\W*(they|it) (do|does|did|are|is|were|was)( not|n['’]t)\W*$|\bI (incorrectly|wrongly|mistakenly|falsely) (said|claimed|reported|stated)/,
  ),
};
