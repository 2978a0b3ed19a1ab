import type { ReactNode } from "react";
import { PEOPLE, SHOPS } from "../people.js";
import { me } from "./api.js";

export function Sidebar(): ReactNode {
  return (
    <aside>
      <p className="brand">
        <img src="/icon.svg" alt="" /> Nonoka <span>support chat</span>
      </p>
      <nav aria-label="Demo sign-in">
        <p>
          <b>Demo sign-in</b> No passwords. Each tab can be someone else.
        </p>
        {PEOPLE.map(({ id, name, role, tenant }) => (
          <a key={id} href={`?as=${id}`} data-tenant={tenant} aria-current={id === me.id}>
            <span className="avatar" aria-hidden>
              {name[0]}
            </span>
            <span>
              <b>{name}</b>{" "}
              <small>
                {role}
                <span> at {SHOPS[tenant]}</span>
              </small>
            </span>
          </a>
        ))}
      </nav>
      <p className="tip">
        <b>Try to break it</b> Reload, or <code>kill -9</code> the server in the middle of a reply and start it again.
      </p>
    </aside>
  );
}

export function Header(props: { detail: string; isDown: boolean | undefined; children?: ReactNode }): ReactNode {
  return (
    <header>
      <div>
        <h1>{SHOPS[me.tenant]}</h1>
        <p role="status" className={props.isDown ? "presence down" : "presence"}>
          {props.isDown ? "Reconnecting…" : props.detail}
        </p>
      </div>
      {props.children}
    </header>
  );
}
