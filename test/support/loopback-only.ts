/** A client that ignores its base URL fails its test here, before it looks up a real host. */

const send = globalThis.fetch;

globalThis.fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input);
  return ["127.0.0.1", "localhost", "[::1]"].includes(hostname)
    ? send(input, init)
    : Promise.reject(new Error(`A test tried to reach ${hostname}. Tests stay on loopback.`));
};
