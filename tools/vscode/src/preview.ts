import { type ChildProcess, execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Command {
  program: string;
  args: string[];
  directory?: string;
}

/** Returns the nearest directory above path that has a book.toml. */
export function findBookDirectory(path: string): string | undefined {
  const directory = dirname(path);
  if (existsSync(join(directory, "book.toml"))) return directory;
  return directory === path ? undefined : findBookDirectory(directory);
}

const isWindows = process.platform === "win32";

/** Runs one `rulebook serve` for each book that is previewed. */
export class PreviewServers {
  #servers = new Map<string, { child: ChildProcess; url: Promise<string> }>();
  #log: (text: string) => void;

  constructor(log: (text: string) => void) {
    this.#log = log;
  }

  /** Returns the URL of the book's preview, and starts its server on a free port if none is running. */
  getURL({ program, args, directory }: Command, book: string): Promise<string> {
    const running = this.#servers.get(book);
    if (running) return running.url;
    // With its own process group, the server can be stopped although `go run` is its parent.
    const child = spawn(program, [...args, "serve", book, "--addr", "127.0.0.1:0"], {
      cwd: directory, detached: !isWindows,
    });
    const url = new Promise<string>((resolve, reject) => {
      let [output, errorOutput] = ["", ""];
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        this.#log(text);
        const match = /Previewing at (http:\S+) /.exec((output = (output + text).slice(-4096)));
        if (match) resolve(match[1]);
      });
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        this.#log(text);
        errorOutput = (errorOutput + text).slice(-500);
      });
      child.on("error", (error) => reject(new Error(`Cannot run ${program}; set rulebook.command. ${error.message}`)));
      child.on("close", () => {
        this.#servers.delete(book);
        reject(new Error(`The preview exited. ${errorOutput}`));
      });
    });
    this.#servers.set(book, { child, url });
    return url;
  }

  dispose() {
    for (const { child } of this.#servers.values()) {
      if (child.pid === undefined || child.exitCode !== null) continue;
      if (isWindows) execFile("taskkill", ["/pid", `${child.pid}`, "/t", "/f"]);
      else process.kill(-child.pid, "SIGTERM");
    }
  }
}
