// Approvals, cached runs and drift's weeks go by age, so a recorded state is opened at the time of its recording.
const shift = Number(process.env.READBACK_TEST_CLOCK_SHIFT ?? 0);
const realNow = Date.now;
const now = () => realNow() + shift;

globalThis.Date = new Proxy(Date, {
  construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [now()], target),
  get: (real, name) => (name === 'now' ? now : real[name]),
});
