import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Scheduler } from "../../src/app/scheduler.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a burst for one key comes to one more run, while other keys go on", async () => {
  const scheduler = new Scheduler(vi.fn());
  const { promise: held, resolve: release } = Promise.withResolvers<void>();
  const slow = vi.fn(() => held.then(() => ({ wakeAt: null })));
  const other = vi.fn(async () => ({ wakeAt: null }));
  for (let event = 0; event < 10; event++) scheduler.request("a", slow);
  scheduler.request("b", other);
  expect([slow.mock.calls.length, other.mock.calls.length]).toEqual([1, 1]);
  release();
  await scheduler.idle();
  expect(slow).toHaveBeenCalledTimes(2);
});

test("a task is woken when it asks to be", async () => {
  const task = vi.fn(async () => ({ wakeAt: null })).mockResolvedValueOnce({ wakeAt: Date.now() + 5_000 });
  new Scheduler(vi.fn()).request("a", task);
  await vi.advanceTimersByTimeAsync(4_999);
  expect(task).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(task).toHaveBeenCalledTimes(2);
});

test("a task that keeps failing is tried a bounded number of times", async () => {
  const onError = vi.fn();
  new Scheduler(onError).request("a", () => Promise.reject(new Error("down")));
  await vi.runAllTimersAsync();
  expect(onError.mock.calls.map(([, , willRetry]) => willRetry)).toEqual([...Array(6).fill(true), false]);
});
