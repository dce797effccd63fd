// Starts `gridspec lsp` for the specs that are open, and again whenever the program's path is changed.

import { commands, window, workspace, type ConfigurationChangeEvent, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATH_SETTING = "gridspec.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(workspace.onDidChangeConfiguration(restart));
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function restart(change: ConfigurationChangeEvent): Promise<void> {
  if (change.affectsConfiguration(PATH_SETTING)) {
    await deactivate();
    await start();
  }
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration().get<string>(PATH_SETTING, "").trim() || "gridspec";
  client = new LanguageClient("gridspec", { command, args: ["lsp"] }, { documentSelector: [{ language: "gridspec" }] });
  try {
    await client.start();
  } catch {
    void offerSetting(command);
  }
}

async function offerSetting(command: string): Promise<void> {
  const message = `Cannot start "${command}". Install gridspec on the PATH, or give its full path in ${PATH_SETTING}.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}
