// A worker process, steered by test/support/cluster.ts.
import { Worker } from 'bullmq';
import { serve } from 'gpu-em/cluster';

let server;

function failInNextJob(fault) {
  const original = Reflect.get(Worker.prototype, 'callProcessJob');
  Worker.prototype.callProcessJob = async function (...args) {
    Worker.prototype.callProcessJob = original;
    if (typeof fault === 'string') process.kill(process.pid, fault);
    else await new Promise((resolve) => setTimeout(resolve, fault));
    return original.apply(this, args);
  };
}

process.on('message', async ({ options, fault, close }) => {
  if (options) server = await serve({ ...options, onError() {} });
  if (fault) failInNextJob(fault);
  if (close) process.disconnect();
  else process.send(process.cpuUsage());
});
process.on('disconnect', () => server?.close());
