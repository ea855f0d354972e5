// An editor for the tests, built on ACP's own SDK. Its arguments are the agent's command. It reads `prompt TEXT` and
// `pick KIND`, and prints a line for all that a person would see.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const [program = "", ...args] = process.argv.slice(2);
const agent = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });

let pick = (_kind: string) => {};

/** Shows a dialog until the person picks or the other side withdraws it. */
function dialog(signal: AbortSignal): Promise<string> {
  console.log("dialog opened");
  return new Promise((resolve, reject) => {
    pick = resolve;
    signal.addEventListener("abort", () => {
      console.log("dialog withdrawn");
      reject(signal.reason);
    });
  });
}

const { client, agent: methods } = acp.methods;
await acp
  .client({ name: "test-editor" })
  .onRequest(client.session.requestPermission, async ({ params, signal }) => {
    const kind = await dialog(signal);
    const optionId = params.options.find((option) => option.kind === kind)?.optionId ?? "";
    return { outcome: { outcome: "selected", optionId } };
  })
  .onRequest(client.elicitation.create, ({ signal }) => dialog(signal).then(() => ({ action: "decline" })))
  .onNotification(client.session.update, ({ params: { update } }) => {
    if (update.sessionUpdate === "user_message_chunk" && update.content.type === "text") {
      console.log("user said", update.content.text);
    }
  })
  .connectWith(acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout)), async (peer) => {
    const clientCapabilities = { elicitation: { form: {} } };
    await peer.request(methods.initialize, { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });
    const { sessionId } = await peer.request(methods.session.new, { cwd: process.cwd(), mcpServers: [] });
    console.log("ready");
    for await (const line of createInterface(process.stdin)) {
      const [command, text = ""] = line.split(" ");
      if (command === "pick") {
        pick(text);
        continue;
      }
      peer.request(methods.session.prompt, { sessionId, prompt: [{ type: "text", text }] }).then(
        ({ stopReason }) => console.log(text, "ended:", stopReason),
        () => console.log(text, "failed"),
      );
    }
  });
agent.kill();
