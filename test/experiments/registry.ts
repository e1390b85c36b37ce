import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Files, GitRepo } from "../support/git-repo.ts";

function archive(format: string, prefix: string, files: Files): Buffer {
  using repo = new GitRepo(files);
  return execFileSync("git", ["archive", `--format=${format}`, `--prefix=${prefix}/`, "HEAD"], {
    cwd: repo.root,
  });
}

/** A registry on loopback, with the npm packages `till` and `scale` and the Go module `example.test/till`. */
export async function startRegistry() {
  const requests: string[] = [];
  const served = new Map<string, string | Buffer>();
  const server = createServer(({ url = "", headers }, response) => {
    requests.push(`${url} ${JSON.stringify(headers)}`);
    response.writeHead(served.has(url) ? 200 : 404).end(served.get(url) ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function publish(name: string, ...numbers: string[]): void {
    const versions = numbers.map((version) => {
      const bytes = archive("tgz", "package", { "package.json": JSON.stringify({ name, version }) });
      const path = `/${name}/-/${name}-${version}.tgz`;
      served.set(path, bytes);
      const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
      const shasum = createHash("sha1").update(bytes).digest("hex");
      return [version, { name, version, dist: { tarball: url + path, integrity, shasum } }];
    });
    const time = Object.fromEntries(numbers.map((version) => [version, "2020-01-01T00:00:00Z"]));
    const tags = { "dist-tags": { latest: numbers.at(-1) } };
    served.set(`/${name}`, JSON.stringify({ name, time, ...tags, versions: Object.fromEntries(versions) }));
  }
  publish("till", "1.0.0");
  publish("scale", "1.0.0");

  const module = { "go.mod": "module example.test/till\n", "till.go": "package till\n\nconst Total = 1\n" };
  served.set("/example.test/till/@v/v1.0.0.mod", module["go.mod"]);
  served.set("/example.test/till/@v/v1.0.0.info", '{"Version":"v1.0.0"}');
  served.set("/example.test/till/@v/v1.0.0.zip", archive("zip", "example.test/till@v1.0.0", module));
  return { url, requests, publish, [Symbol.dispose]: () => void server.close().closeAllConnections() };
}
