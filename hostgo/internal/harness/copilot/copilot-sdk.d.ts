// The part of Copilot CLI's SDK that the extension uses. The program carries the module inside itself.
declare module "@github/copilot-sdk/extension" {
  type Handle = (params: object) => Promise<{ success?: boolean } | undefined>;

  export function joinSession(config: { onPermissionRequest: () => { kind: "no-result" } }): Promise<{
    sessionId: string;
    on(listener: (event: { type: string; agentId?: string; data: object }) => void): void;
    abort(): Promise<undefined>;
    send(options: object): Promise<undefined>;
    rpc: {
      permissions: { handlePendingPermissionRequest: Handle };
      ui: { handlePendingElicitation: Handle; handlePendingUserInput: Handle; handlePendingExitPlanMode: Handle };
    };
  }>;
}
