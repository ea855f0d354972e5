import { connect } from "../install/connect.ts";

/** An order is a request to OpenCode's own server. */
type Order = { url: string; body?: object; late?: object };
type Event = { type: string; properties: { part?: Part } };
type Part = { type: string; time?: { end?: number } };
type Params = { sessionID: string; agent: string; model?: { limit?: { context?: number } } };
/** The client has no method for questions or a reply's message, hence its private transport. */
type Client = { _client: { post(request: { url: string; body?: object }): Promise<{ error?: unknown }> } };

const wanted = /^(session\.(created|updated|deleted|status|error)|(permission|question)\.\w+)$/;

export const AgentDial = async ({ client, directory }: { client: Client; directory: string }) => {
  const bridge = connect("HARNESS", async ({ url, body, late }: Order) => {
    const { error } = await client._client.post({ url, body });
    if (error && late) tell("late", late);
  });
  const tell = (type: string, properties: object) => bridge.tell({ type, properties });
  tell("start", { directory, headless: process.argv[2] === "run" });

  return {
    async event({ event: { type, properties } }: { event: Event }) {
      const isWholeText = properties?.part?.type === "text" && properties.part.time?.end;
      if (isWholeText || properties?.part?.type === "step-finish" || wanted.test(type)) tell(type, properties);
    },
    "chat.message": async (input: object, output: object) => tell("prompt", { ...input, ...output }),
    "chat.params": async ({ sessionID, agent, model }: Params) =>
      tell("params", { sessionID, agent, window: model?.limit?.context }),
    "tool.execute.before": async (input: object, output: object) => tell("tool", { call: { ...input, ...output } }),
    dispose: async () => bridge.close(),
  };
};
