import "@fontsource-variable/inter";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/chat.css";
import { type ReactNode, useState } from "react";
import { createRoot } from "react-dom/client";
import { me } from "./api.js";
import { Approvals } from "./approvals.js";
import { Chat } from "./chat.js";
import { Sidebar } from "./frame.js";

function App(): ReactNode {
  // A customer's ids are their own, so everyone's first chat can have the same one.
  const [chatId, setChatId] = useState(localStorage.getItem(`chat:${me.id}`) ?? "first");

  function startAfresh(): void {
    const id = crypto.randomUUID();
    localStorage.setItem(`chat:${me.id}`, id);
    setChatId(id);
  }

  return (
    <div className="app" data-tenant={me.tenant}>
      <Sidebar />
      <main>{me.role === "manager" ? <Approvals /> : <Chat key={chatId} id={chatId} onNew={startAfresh} />}</main>
    </div>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
