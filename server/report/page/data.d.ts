// What the report's Rust types serialise as.

interface FileData {
  path: string;
  target: string;
  kernels: KernelData[];
}

interface Figures {
  line: number;
  cycles: number;
  stall_cycles: number;
  stalls: Record<string, number>;
  busy: Record<string, number>;
  live: Registers;
}

interface Registers {
  registers: Record<string, number>;
  occupancy: { waves: number; max_waves: number; unit: string } | null;
}

interface KernelData extends Figures {
  name: string;
  allocated: Registers;
  loops: (Figures & { label: string | null; depth: number })[];
  listing: Row[];
  charts: {
    blocks: Block[];
    loops: [first: number, end: number][];
    path: number[];
    issues: [index: number, start: number, stalled: number, cause: string][];
    flights: [index: number, counter: string, start: number, end: number][];
    live: Record<string, number[]>;
  };
}

interface Block {
  start: number;
  end: number;
  successors: number[];
  innermost: number | null;
}

interface Row {
  line: number;
  label?: string;
  text: string;
  unit: string;
  issue: number;
  padding?: number;
  latency: number;
  stall?: { cycles: number; cause: string; subject: string; producer: number | null; every_trip: boolean };
  retires?: number[];
  notes?: { kind: string; text: string }[];
}

/** Selects the instruction with this index in the listing. */
type Select = (index: number) => void;

interface Place {
  kernel: string;
  line: number;
  tab: string;
}

/** Defined where VS Code shows the page. */
declare const acquireVsCodeApi:
  | (() => {
      postMessage(message: { line: number }): void;
      getState(): Place | undefined;
      setState(state: Place): void;
    })
  | undefined;
