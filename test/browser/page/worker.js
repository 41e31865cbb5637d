importScripts('/gpu-em.js');

self.onmessage = ({ data: { scenario, input } }) =>
  import('./scenarios.js')
    .then((scenarios) => scenarios[scenario](input))
    .then(
      (result) => postMessage({ result }),
      (error) => postMessage({ error }),
    );
