import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * Starts the bridge to the dial, and gives each of its orders to obey. Nothing here throws: if the bridge cannot start
 * or has ended, gone is called and events are dropped.
 */
export function connect<Order>(harness: string, obey: (order: Order) => unknown, gone = () => {}) {
  const ignore = () => {};
  try {
    const bridge = spawn("agent-dial", ["bridge", harness], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    bridge.on("error", gone).on("close", gone);
    bridge.stdin.on("error", ignore);
    createInterface(bridge.stdout).on("line", (line) => {
      Promise.resolve(line).then(JSON.parse).then(obey).catch(ignore);
    });
    return {
      tell(event: object) {
        try {
          bridge.stdin.write(`${JSON.stringify(event)}\n`);
        } catch {}
      },
      close: () => void bridge.stdin.end(),
    };
  } catch {
    gone();
    return { tell: ignore, close: ignore };
  }
}
