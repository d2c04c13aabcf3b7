- id: gpuasm
  name: gpuasm
  description: Find missing waits and pipeline hazards in GPU assembly.
  entry: gpuasm check --skip-other
  language: python
  files: &assembly (?i)\.(s|asm|sass|amdgpu|amdgcn|cuasm|nvsass|nak|ir3)$
  require_serial: true

- id: gpuasm-fix
  name: gpuasm fix
  description: Add the weakest waits that make GPU assembly safe.
  entry: gpuasm fix --skip-other
  language: python
  files: *assembly
  require_serial: true
