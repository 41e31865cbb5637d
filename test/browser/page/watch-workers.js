// Counts what the page's workers do, and whatever the page hears of their failures.
{
  const seen = { started: 0, ended: 0, answers: 0, rowsSent: 0, kept: 0, errors: 0, violations: 0 };
  window.seen = seen;
  window.addEventListener('error', () => seen.errors++);
  window.addEventListener('unhandledrejection', () => seen.errors++);
  window.addEventListener('securitypolicyviolation', ({ violatedDirective }) => {
    if (/^(worker|child|require-trusted)/.test(violatedDirective)) seen.violations++;
  });
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      seen.started++;
      this.addEventListener('message', ({ data }) => data.length > 0 && seen.answers++);
    }

    postMessage(message, moved) {
      if (message.rows) {
        seen.rowsSent += message.rows.weights.length;
        seen.kept++;
      }
      if (message.span) seen.form = message.span.form;
      if ('forget' in message) seen.kept--;
      const isDoomed = message.pass && seen.answers >= window.answersBeforeFailure;
      super.postMessage(isDoomed ? { ...message, pass: 'no such pass' } : message, moved);
    }

    terminate() {
      if (!this.hasEnded) seen.ended++;
      this.hasEnded = true;
      super.terminate();
    }
  };
}
