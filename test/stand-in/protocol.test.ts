import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createNodeMiddleware, Probot, ProbotOctokit } from "probot";
import { describe, expect, onTestFinished, test } from "vitest";
import { at, CI_PATH, refusedWith, scene, workflowRunning } from "./scene.ts";
import { checkReply, checkWebhook } from "./spec/validate.ts";

const COMMENT_ROUTE = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";

describe("validation", () => {
  test.each([
    ["POST", "/issues/1/comments", { body: 7 }, "body/body must be string"],
    ["POST", "/issues/1/comments", { body: "hi", bdoy: "hi" }, "body/bdoy is not a field"],
    ["POST", "/issues/1/reactions", { content: "wave" }, "body/content must be equal to one of"],
    ["GET", "/pulls/first", undefined, "path pull_number must be integer"],
    ["GET", "/actions/runs?status=red", undefined, "query status must be equal to one of"],
    ["GET", "/actions/runs?sha=abc", undefined, "query sha is not a parameter"],
    ["GET", "/actions/runs?created=yesterday", undefined, "query created must be a date"],
    ["GET", "/stargazers", undefined, "is not implemented"],
  ])("catches %s %s %j", async (method, path, body, problem) => {
    const { github, send } = await scene();
    expect((await send(path, { method, body: JSON.stringify(body) })).ok).toBe(false);
    expect(github.violations.splice(0)).toEqual([expect.stringContaining(problem)]);
  });

  test("catches a bad reply and a bad webhook", async () => {
    const { github, open, send } = await scene();
    const pr = await open();
    Object.assign(pr, { title: undefined });
    await send("/pulls/1");
    await pr.close();
    expect(github.violations.splice(0)).toEqual([
      "GET /repos/acme/shop/pulls/1: reply must have required property 'title'",
      "webhook pull_request.closed: payload/pull_request must have required property 'title'",
    ]);
    expect(checkReply(COMMENT_ROUTE, 200, {})).toEqual(["reply status 200 is not described"]);
    expect(checkWebhook("workflow_run.completed", { action: "completed" })).not.toEqual([]);
  });
});

describe("access", () => {
  test("takes the App's JWT and its tokens, and nothing else", async () => {
    const { github, rest, send } = await scene();
    expect((await rest.apps.getAuthenticated()).data).toMatchObject({ slug: "lateral" });
    expect((await rest.repos.get(at)).data.default_branch).toBe("main");
    expect(github.issueToken()).toMatch(/^ghs_\d+_.{300,}$/);
    expect((await send("", { headers: { authorization: "token ghs_made_up" } })).status).toBe(401);

    const privateKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
      type: "pkcs1",
      format: "pem",
    });
    const auth = { appId: github.app.id, privateKey };
    const stranger = new ProbotOctokit({ baseUrl: github.url, auth, throttle: { enabled: false } });
    await refusedWith(401, stranger.rest.apps.getAuthenticated());
  });

  test("names the permission that is missing", async () => {
    const { send } = await scene(undefined, { permissions: { contents: "read" } });
    expect((await send("/git/ref/heads/main")).status).toBe(200);
    const refused = await send("/git/blobs", { method: "POST", body: '{"content":"x"}' });
    expect(refused.status).toBe(403);
    expect(refused.headers.get("x-accepted-github-permissions")).toBe("contents=write");
    expect(await refused.json()).toMatchObject({ message: "Resource not accessible by integration" });
  });

  test("charges for every request but a 304, and stops at zero", async () => {
    const { github, send } = await scene();
    github.setRateLimitRemaining(2);
    const authorization = `token ${github.issueToken()}`;
    const etag = (await send("/pulls", { headers: { authorization } })).headers.get("etag") ?? "";
    const again = await send("/pulls", { headers: { authorization, "if-none-match": etag } });
    expect([again.status, again.headers.get("x-ratelimit-remaining")]).toEqual([304, "1"]);
    const withNewToken = await send("/pulls", { headers: { "if-none-match": etag } });
    expect([withNewToken.status, (await send("/pulls")).status]).toEqual([200, 403]);
  });

  test("fails on demand, before or after the effect", async () => {
    const { github, rest, open } = await scene();
    const pr = await open();
    const post = (body: string) => rest.issues.createComment({ ...at, issue_number: 1, body });
    github.failNext({ route: COMMENT_ROUTE, status: 500, times: 2 });
    github.failNext({ route: COMMENT_ROUTE, status: 502, afterEffect: true });
    await refusedWith(500, post("lost"));
    await refusedWith(500, post("lost"));
    await refusedWith(502, post("kept"));
    await post("fine");
    expect(pr.comments.map(({ body }) => body)).toEqual(["kept", "fine"]);
    expect(github.requests.at(-1)).toMatchObject({
      route: COMMENT_ROUTE,
      status: 201,
      body: { body: "fine" },
    });
  });
});

test("Probot accepts every webhook, and a redelivery keeps its id", async () => {
  const { github, open, rest } = await scene({ [CI_PATH]: workflowRunning("true") });
  const received: string[] = [];
  const { id: appId, privateKey, webhookSecret: secret } = github.app;
  const probot = new Probot({ appId, privateKey, secret, baseUrl: github.url, logLevel: "fatal" });
  const listen = (app: Probot) => app.onAny(({ id }) => void received.push(id));
  const server = createServer(await createNodeMiddleware(listen, { probot, webhooksPath: "/hook" }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  github.sendWebhooksTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`);

  const pr = await open({ "a.txt": "two\n" }, { draft: true });
  await pr.markReady();
  await pr.push({ message: "Again", files: { "a.txt": "three\n" } });
  const { data: comment } = await rest.issues.createComment({ ...at, issue_number: 1, body: "Hello" });
  await pr.editComment(comment.id, "Goodbye");
  await pr.deleteComment(comment.id);
  await pr.close();
  await pr.reopen();
  await github.idle();

  expect(new Set(github.deliveries.map(({ event, payload }) => `${event}.${payload.action}`)).size).toBe(11);
  expect(github.deliveries.filter(({ status }) => status !== 200)).toEqual([]);
  expect(received.toSorted()).toEqual(github.deliveries.map(({ id }) => id).toSorted());
  for (const delivery of github.deliveries.slice(0, 1)) await github.redeliver(delivery);
  expect(received.at(-1)).toBe(github.deliveries[0]?.id);

  github.sendWebhooksTo(null);
  await pr.close();
  await github.idle();
  expect(github.deliveries.at(-1)?.status).toBeNull();
});
