import { expect, it } from "vitest";
import { actionStep, commandStep, failedJob, jobLog, read } from "./helpers.ts";

// Written from knowledge of each tool's wording, not recorded.
const BLOB = `failed to copy: GET https://store.example/actions-cache/7e0-27
--------------------------------------------------------------------------------
RESPONSE 404: 404 The specified blob does not exist.
ERROR CODE: BlobNotFound
--------------------------------------------------------------------------------
<?xml version="1.0" encoding="utf-8"?><Error><Code>BlobNotFound</Code><Message>The specified blob does not exist.
RequestId:12b1c42f-a01e-00cd-563a-bb10e8000000
Time:2026-03-04T10:15:00.1234567Z</Message></Error>
--------------------------------------------------------------------------------`;
const BODY =
  '{\n  "error": {\n    "code": 500,\n    "message": "Something failed.",\n    "errors": []\n  }\n}';
const ZIP = '"https://proxy.example/x/@v/v1.0.0.zip"';

const inAction = (output: string): string => jobLog(actionStep("a/b@v1", output));
const kindOf = async (log: string): Promise<string> => (await read(log)).kind;

it.each([
  `go: x@v1.0.0: read ${ZIP}: stream error: stream ID 3; INTERNAL_ERROR; received from peer`,
  `go: downloading x v1.0.0\nmain.go:5:2: x@v1.0.0: read ${ZIP}: stream error: stream ID 3; INTERNAL_ERROR`,
  `go: downloading x v1.0.0\ngo: x@v1.0.0: Get ${ZIP}: unexpected EOF`,
  "# m\nm_test.go:2:8: x@v1.0.0: reading http://127.0.0.1:3000/x/@v/v1.0.0.zip: 503 Service Unavailable\nFAIL\tm [setup failed]",
  "go: x@v1.0.0: verifying module: reading https://sum.example/lookup/x@v1.0.0: 500 Internal Server Error",
  `go: downloading x v1.0.0\ngo: x@v1.0.0: Get ${ZIP}: dial tcp: lookup proxy.example: no such host`,
  "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://c.example/repodata.json>\nElapsed: -\n\nAn HTTP error occurred when trying to retrieve this URL.\nHTTP errors are often intermittent, and a simple retry will get you on your way.\n'https://c.example'",
  "CondaHTTPError: HTTP 524 UNKNOWN for url <https://c.example/a.conda>\nElapsed: 01:40.1\nCF-RAY: 8a1b-IAD\n\nA remote server error occurred when trying to retrieve this URL.\n\nA 500-type error (e.g. 500, 501, 502, 503, etc.) indicates the server failed to\nfulfill a valid request.  The problem may be spurious, and will resolve itself if you\ntry your request again.  If the problem persists, consider notifying the maintainer\nof the remote server.",
  "CondaError: Downloaded bytes did not match Content-Length\nConnectionError: Connection broken: IncompleteRead(1 bytes read)",
  "Error: Failed to install provider\n\nError while installing acme/dns v3.2.1: unsuccessful request to https://r.example/a.zip: 500",
  "╷\n│ Error: Failed to query available provider packages\n│ \n│ Could not retrieve the list of available versions for provider acme/dns:\n│ could not connect to registry.example: context deadline exceeded\n╵",
  "Downloading Chromium 140 from https://cdn.example/chromium.zip\nError: Download failed: server returned code 500 body ''.\nFailed to install browsers\nError: Failed to download Chromium 140, caused by\nError: Download failure, code=1",
  "/usr/share/dotnet/NuGet.targets(175,5): error NU1301: Unable to load the service index for source https://n.example/v3/index.json.\n/usr/share/dotnet/NuGet.targets(175,5): error NU1301: Failed to download https://n.example/a.nupkg: Response status code does not indicate success: 503 (Service Unavailable).",
  "✖ Failed to download the binary: the connection was closed",
  "Unable to find image 'db:16' locally\ndocker: Error response from daemon: received unexpected HTTP status: 500 Internal Server Error.\nSee 'docker run --help'.",
  '==> Downloading https://r.example/jq.tar.gz\ncurl: (22) The requested URL returned error: 500\nError: jq: Failed to download resource "jq"',
  "ERROR: failed to solve: failed to compute cache key: blob sha256:1fb11dfd9b34 not found",
  `ERROR: failed to solve: ${BLOB}`,
  "12 passed in 3s\nUploading the report\nError: upload failed with status 500",
])("is bad luck when a command ends in %j", async (output) => {
  expect(await kindOf(failedJob(output))).toBe("transient");
});

it.each([
  `##[error]a/b failed with: could not get a token: ${BODY}`,
  `Calling the service\n${BODY}\n##[error]The release was not created`,
  '##[error]Unexpected reply: {"code":500,"message":"Something broke"}',
  `#9 ERROR: ${BLOB}\n------\n > exporting to image:\n------\nERROR: failed to build: failed to solve: ${BLOB}\n\n##[group]Reference\nbuilder-21ceb630/builder-21ceb6300/yck9w8\n##[endgroup]\n##[group]Check build summary support\nBuild summary supported!\n##[endgroup]\n##[error]buildx failed with: ----------`,
  "##[error]Unexpected HTTP response: 500",
  "##[error]Response status code does not indicate success: 502 (Bad Gateway).",
])("is bad luck when an action ends in %j", async (output) => {
  expect(await kindOf(inAction(output))).toBe("transient");
});

it.each(["Service Unavailable", "The HTTP request timed out after 00:01:40."])(
  "is bad luck when the runner cannot fetch the actions: %s",
  async (reason) => {
    const tried = `Failed to resolve action download info. Error: ${reason}\nRetrying in 14.2 seconds\n`;
    expect(await kindOf(jobLog(`${tried}${tried}##[error]${reason}`))).toBe("transient");
  },
);

const CANNOT_CONTACT = "Cannot contact node-7: java.lang.InterruptedException";
const pipeline = (output: string, post: string, end: string): string =>
  `[Pipeline] sh\n+ make\n${output}\n[Pipeline] { (Declarative: Post Actions)\n${post}\n[Pipeline] End of Pipeline\n${end}\nFinished: FAILURE\n`;

it.each([
  ["transient", CANNOT_CONTACT, "", "Agent was removed"],
  [
    "transient",
    "cc -c a.c",
    "",
    "org.jenkinsci.plugins.workflow.support.steps.AgentOfflineException: node-7",
  ],
  ["transient", "node-7 has been removed for 5 min 0 sec; assuming it is not coming back", "", ""],
  [
    "code",
    `${CANNOT_CONTACT}\ncc -c a.c\nError: no schema for users`,
    "",
    "ERROR: script returned exit code 2",
  ],
  ["code", "a.c:1:2: error: 'x' undeclared", "", "Agent was removed"],
])("is %s on Jenkins for %j, %j, %j", async (kind, output, post, end) => {
  expect(await kindOf(pipeline(output, post, end))).toBe(kind);
});

it.each([
  'error - 2026-03-04 10:15:06,931 -- Upload failed: {"message":"Token required because branch is protected"}\n==> Failed to run upload-coverage\n    Exiting...',
  'error - 2026-03-04 10:15:06,931 -- Commit creating failed: {"message":"Token required - not valid tokenless upload"}',
  "Error: cannot upload the coverage: no repository token was given",
])("needs a person when a command ends in %j", async (output) => {
  expect(await kindOf(failedJob(output))).toBe("config");
});

it.each([
  "AssertionError: expected 503 to equal 200",
  "fetching /prices\nError: expected status 200 but got 500",
  "Error: fetch failed with status code 503\n    at test/prices.test.js:4:9",
  "downloads a file\n  Error: Service Unavailable\n\n1 test failed",
  "(fail) download > gives up after a 503 Service Unavailable [0.4ms]",
  "--- FAIL: TestPull (0.00s)\n    pull_test.go:9: stream error: stream ID 1; INTERNAL_ERROR\nFAIL\tx\t0.1s",
  "Fetching http://localhost:8080/health\nError: the server answered with status 500",
  "Error: the order page answered with status 500",
  "Downloading the schema\nError: status 500\nRetrying in 2 seconds\nError: failed to parse users.sql",
  "Error: download failed with status 500\nError: could not upload x.zip: 404 Not Found, the package is gone",
  "Installing the hooks\nSyntaxError: missing token after the argument list",
  "Installing the hooks\nError: bad indentation in hooks.yml:502:3",
  'ERROR: failed to solve: failed to compute cache key: "/app/main.go": not found',
  `go: x@v9.0.0: reading ${ZIP}: 404 Not Found\nerror: failed to download x`,
])("stays a real failure when a command ends in %j", async (output) => {
  expect(["code", "unknown"]).toContain(await kindOf(failedJob(output)));
});

it("stays a real failure when an action's tests or its input are at fault", async () => {
  for (const output of [
    `${BODY}\n##[error]AssertionError: expected 500 to equal 200`,
    `${BODY.replace("500", "422")}\n##[error]The release was not created`,
    'replied {"code": 500}\nbuilt the site\n##[error]The page index.md has a dead link',
  ])
    expect(await kindOf(inAction(output))).toBe("code");
  const afterTests = jobLog(
    commandStep("make", "Error: no schema", 1),
    actionStep("a/b@v1", `##[error]${BODY}`),
  );
  expect(await kindOf(afterTests)).toBe("code");
});
