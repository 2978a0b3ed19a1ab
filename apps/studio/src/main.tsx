import { QueryClientProvider } from "@tanstack/preact-query";
import { render } from "preact";
import { queryClient } from "./api/query-client.js";
import { takeToken } from "./api/token.js";
import { App } from "./shell/app.js";
import { handleShortcut } from "./shell/shortcuts.js";
import { restoreTheme } from "./shell/theme.js";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/sessions.css";
import "./styles/pending.css";
import "./styles/schedules.css";
import "./styles/costs.css";
import "./styles/conversation.css";
import "./styles/waterfall.css";
import "./styles/plan.css";
import "./styles/markdown.css";
import "./styles/workflow.css";

takeToken();
// Pasting a new launch's address into this tab changes only the fragment.
addEventListener("hashchange", () => takeToken() && location.reload());
addEventListener("keydown", handleShortcut);
restoreTheme();
render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
  document.body,
);
