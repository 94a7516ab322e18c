# Loaded through RUBYOPT into every Ruby process of a test command. It writes one JSON line for each test.
# It requires nothing: a library loaded before Bundler could be another version than the project's.
module ReadbackProbe
  HOOKS = File.dirname(File.expand_path(__FILE__))
  FOLDER = Dir.pwd
  # Bound now, because tests replace these while they run.
  OPEN = IO.method(:sysopen)
  STREAM = IO.method(:for_fd)
  APPEND = File::WRONLY | File::APPEND | File::CREAT
  STARTED = (Time.now.to_f * 1000).to_i
  PID = Process.pid
  NAME_OF = Module.instance_method(:name)

  class << self
    def path_of(runner)
      "#{HOOKS}/records/#{runner}.#{STARTED}.#{PID}"
    end

    def json(value)
      case value
      when Hash then "{#{value.reject { |_, item| item.nil? }.map { |key, item| "\"#{key}\":#{json(item)}" }.join(",")}}"
      when Array then "[#{value.map { |item| json(item) }.join(",")}]"
      when Integer then value.to_s
      else
        text = value.to_s.dup.force_encoding("UTF-8").scrub[0, 16_000]
        "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format("\\u%04x", character.ord) }}\""
      end
    end

    def write(runner, record = nil)
      stream = STREAM.call(OPEN.call(path_of(runner), APPEND), "ab")
      stream.write("#{json(record)}\n") if record
      stream.close
    end

    def record(runner, file, line, title, status, message = nil)
      file &&= File.expand_path(file, FOLDER)
      # An object's address differs from run to run.
      title = title.map { |part| part.to_s.scrub.gsub(/(?<=:)0x\h{8,}/, "0x") }
      # Runners shuffle, and tests of the same name are told apart by their order.
      write(runner, event: "test", file: file, folder: FOLDER, line: line, order: line, title: title, status: status, message: message)
    end

    def describe(error)
      own = Array(error.backtrace).map { |frame| frame.sub(%r{\A(\./)?(?=[\w-]+[/.])}) { "#{FOLDER}/" } }
      own = own.select { |frame| frame.start_with?(FOLDER) && !frame.include?("/gems/") }
      ["#{error.class}: #{error.message}", *own.first(8).map { |frame| "    at #{frame}" }].join("\n")
    end

    # Takes every runner's hook out of the environment, so that runners which the tests start do not report.
    def unhook
      environments = [ENV]
      environments << Bundler::ORIGINAL_ENV if defined?(Bundler::ORIGINAL_ENV) && !Bundler::ORIGINAL_ENV.frozen?
      ADDED.product(environments, ["", "BUNDLER_ORIG_"]) do |(variable, added), environment, prefix|
        next unless (value = environment[prefix + variable])

        separator = added[0]
        rest = "#{separator}#{value}#{separator}".b.sub("#{added}#{separator}".b, separator)
        rest == separator ? environment.delete(prefix + variable) : environment[prefix + variable] = rest[1..-2]
      end
    end

    # Yields whether this is the outermost run: a test may run tests of its own in the same process.
    def running(runner)
      return yield(false) if @running || Process.pid != PID

      begin
        @running = runner
        write(runner)
        unhook
        yield(true)
      ensure
        @running = nil
      end
    end

    # Not `prepend`, which loops for ever once a plugin aliases the same method.
    def wrap(owner, name, &wrapper)
      return unless owner.method_defined?(name)

      original = owner.instance_method(name)
      verbose, $VERBOSE = $VERBOSE, nil
      owner.send(:define_method, name) do |*args, &block|
        wrapper.call(self, args, -> { original.bind(self).call(*args, &block) })
      end
      $VERBOSE = verbose
    end
  end

  ADDED = File.binread("#{HOOKS}/added").split("\n").map { |line| line.split("=", 2) }

  module RSpecHook
    class << self
      def watch_runner(runner)
        ReadbackProbe.wrap(runner, :run) do |_, _, original|
          ReadbackProbe.running("rspec") do |outermost|
            @active ||= outermost
            code = original.call
            ReadbackProbe.write("rspec", event: "end") if outermost && !::RSpec.world.wants_to_quit
            code
          end
        end
      end

      def watch_reporter(type)
        ReadbackProbe.wrap(type, :report) do |reporter, _, original|
          listen_to(reporter) if @active && !@reporter
          original.call
        end
        ReadbackProbe.wrap(type, :notify_non_example_exception) do |reporter, (error, context), original|
          if @active && (@reporter.nil? || @reporter.equal?(reporter))
            file = context.to_s[/while loading (\S.*\.rb)\b/, 1]
            ReadbackProbe.record("rspec", file, nil, [], "failed", "#{context}\n#{ReadbackProbe.describe(error)}")
          end
          original.call
        end
      end

      def listen_to(reporter)
        @reporter = reporter
        ::RSpec.configuration.backtrace_exclusion_patterns << /readback_ruby\.rb/
        reporter.register_listener(self, :example_passed, :example_failed, :example_pending)
        # Stopping at the first failure would let an old failure hide a new one.
        reporter.define_singleton_method(:fail_fast_limit_met?) { false }
      end

      def example_passed(notice)
        # A dry run calls every example passed.
        record(notice.example, ::RSpec.configuration.dry_run? ? "skipped" : "passed")
      end

      def example_pending(notice)
        record(notice.example, "skipped")
      end

      def example_failed(notice)
        record(notice.example, "failed", ReadbackProbe.describe(notice.example.exception))
      end

      def record(example, status, message = nil)
        data = example.metadata
        groups = example.example_group.parent_groups.reverse.map(&:description)
        name = data[:description_args].first.to_s.empty? ? written_name(data) : data[:description]
        # A shared example belongs to the file that includes it.
        file = data[:rerun_file_path] || data[:file_path]
        ReadbackProbe.record("rspec", file, (data[:line_number] if file == data[:file_path]), [*groups, name], status, message)
      end

      # RSpec names `it { ... }` after the values that it met, or its line. Its code without literals holds still.
      def written_name(data)
        @sources ||= {}
        lines = @sources[data[:file_path]] ||= File.binread(File.expand_path(data[:file_path], FOLDER)).lines
        code = lines[data[:line_number] - 1, 2].join.force_encoding("UTF-8").scrub[/(?:\{|\bdo\b)\s*(.*?)\s*\}?\s*$/, 1]
        code.gsub(/"[^"]*"|'[^']*'|\b\d[\d_.]*|\b(true|false|nil)\b/, "_")
      rescue StandardError
        "example"
      end
    end
  end

  module MinitestHook
    def record(result)
      MinitestHook.record(result)
      super
    end

    class << self
      def watch(minitest)
        ReadbackProbe.wrap(minitest.singleton_class, :autorun) do |_, _, original|
          expect_run
          original.call
        end
        # The second is its name from Minitest 6 on.
        [:__run, :run_all_suites].each do |name|
          ReadbackProbe.wrap(minitest.singleton_class, name) { |_, (reporter), original| run(reporter, original) }
        end
      end

      def run(reporter, original)
        ReadbackProbe.running("minitest") do |outermost|
          next original.call unless outermost

          @ran = true
          reporter.extend(self)
          original.call.tap { ReadbackProbe.write("minitest", event: "end") }
        end
      end

      # The tests run at exit. An empty record shows a process that left before that, without its exit handlers.
      def expect_run
        return if @expected || Process.pid != PID

        @expected = true
        ReadbackProbe.write("minitest")
        at_exit { explain_absence($!) if !@ran && Process.pid == PID }
      end

      def explain_absence(error)
        return File.delete(ReadbackProbe.path_of("minitest")) if error.nil? || error.is_a?(SystemExit)

        message = ReadbackProbe.describe(error)
        ReadbackProbe.record("minitest", message.scan(/^    at (.+?\.rb):\d/).flatten.last, nil, [], "failed", message)
      end

      def record(result)
        file, line = result.respond_to?(:source_location) ? result.source_location : result.method(result.name).source_location
        file, line = nil if file == "unknown"
        # A spec's methods are numbered, so one more would rename all that follow.
        title = [result.respond_to?(:klass) ? result.klass : result.class.name, result.name.to_s.sub(/\Atest_\d{4}_/, "")]
        status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
        failure = result.failure.respond_to?(:error) ? result.failure.error : result.failure
        ReadbackProbe.record("minitest", file, line, title, status, (ReadbackProbe.describe(failure) if status == "failed"))
      end
    end
  end

  module TestUnitHook
    class << self
      def watch(type)
        ReadbackProbe.wrap(type, :run) do |mediator, _, original|
          ReadbackProbe.running("test-unit") do |outermost|
            next original.call unless outermost

            listen_to(mediator)
            original.call.tap { ReadbackProbe.write("test-unit", event: "end") }
          end
        end
      end

      def listen_to(mediator)
        faults = []
        mediator.add_listener(::Test::Unit::TestResult::FAULT) { |fault| faults << fault }
        mediator.add_listener(::Test::Unit::TestCase::FINISHED_OBJECT) { |test| record(test, faults.slice!(0..-1)) }
      end

      def record(test, faults)
        kinds = faults.group_by { |fault| fault.class.name[/\w+\z/] }
        failure = (kinds["Failure"] || kinds["Error"] || []).first
        status = failure ? "failed" : kinds["Omission"] || kinds["Pending"] ? "skipped" : "passed"
        file, line = test[:source_location] || Kernel.instance_method(:method).bind(test).call(test.method_name).source_location
        name = test.respond_to?(:local_name) ? test.local_name : test.method_name
        ReadbackProbe.record("test-unit", file, line, [test.class.name, name], status, failure && failure.long_display)
      end
    end
  end

  # Each framework is hooked as soon as it has defined the class, whichever way the project loads it.
  WATCHERS = {
    "RSpec::Core::Runner" => [:run, ->(type) { RSpecHook.watch_runner(type) }],
    "RSpec::Core::Reporter" => [:report, ->(type) { RSpecHook.watch_reporter(type) }],
    "Minitest::CompositeReporter" => [:record, ->(_) { MinitestHook.watch(::Minitest) }],
    "Test::Unit::UI::TestRunnerMediator" => [:run, ->(type) { TestUnitHook.watch(type) }]
  }
  TracePoint.new(:end) do |point|
    name = NAME_OF.bind(point.self).call
    needed, watch = WATCHERS[name]
    next unless watch && point.self.method_defined?(needed)

    WATCHERS.delete(name)
    watch.call(point.self)
  end.enable
end
