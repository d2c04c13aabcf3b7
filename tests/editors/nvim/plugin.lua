local folder = vim.fs.normalize(debug.getinfo(1, "S").source:sub(2) .. "/../..")
local cases = vim.json.decode(table.concat(vim.fn.readfile(folder .. "/cases.json")))

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

local failures = 0
local function test(name, body)
  messages = {}
  local ok, problem = pcall(body)
  io.write(ok and "ok   " or "FAIL ", name, "\n")
  if not ok then
    failures = failures + 1
    io.write(problem, "\n", table.concat(messages, "\n"), "\n")
  end
  vim.cmd("silent! only | silent! %bwipeout!")
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function has(whole, part)
  return whole:find(part, 1, true) ~= nil
end

local function eventually(what, condition)
  assert(vim.wait(20000, condition, 10), "never saw " .. what .. " in:\n" .. text())
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function expect_errors(count)
  eventually(count .. " error(s)", function()
    return #errors() == count
  end)
  return errors()[1]
end

local function expect_text(part)
  eventually(part, function()
    return has(text(), part)
  end)
end

local function expect_message(part)
  eventually("the message " .. part, function()
    return has(table.concat(messages, "\n"), part)
  end)
end

local function expect_target(target)
  eventually("the target " .. target, function()
    return require("gpuasm").status() == target
  end)
end

local function path(file)
  return folder .. "/files/" .. file
end

local function open(file)
  vim.cmd.edit(vim.fn.fnameescape(path(file)))
end

local function open_fault(file)
  open(file)
  return expect_errors(1)
end

local function hints()
  return vim.inspect(vim.tbl_map(function(hint)
    return hint.inlay_hint.label
  end, vim.lsp.inlay_hint.get({ bufnr = 0 })))
end

for _, case in ipairs(cases.faults) do
  test(case.language .. ": diagnostic, hint, hover and quick-fix", function()
    local diagnostic = open_fault(case.file)
    assert(vim.bo.filetype == case.language, vim.bo.filetype)
    assert(diagnostic.lnum + 1 == case.line and has(diagnostic.message, case.register), vim.inspect(diagnostic))
    expect_target(case.target)
    eventually("a hint", function()
      return has(hints(), case.hint)
    end)

    vim.fn.cursor(case.line, diagnostic.col + 1)
    vim.lsp.buf.hover()
    eventually("a hover", function()
      return vim.b.lsp_floating_preview ~= nil
    end)
    local hover = table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, "$"), "\n")
    assert(has(hover, "line " .. case.producerLine), hover)

    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.isPreferred
      end,
    })
    expect_text(case.fixed)
    expect_errors(0)
  end)

  test(case.language .. ": highlighting and folds", function()
    local diagnostic = open_fault(case.file)
    eventually("highlighting", function()
      return vim.treesitter.highlighter.active[vim.api.nvim_get_current_buf()] ~= nil
    end)
    assert(not vim.treesitter.get_parser():parse()[1]:root():has_error())
    local captures = vim.inspect(vim.treesitter.get_captures_at_pos(0, diagnostic.lnum, diagnostic.col))
    assert(has(captures, "variable"), captures)
    eventually("a fold", function()
      return vim.fn.foldlevel(case.line) > 0
    end)
    assert(vim.fn.foldclosed(case.line) == -1)
  end)
end

test("other files keep their type", function()
  local expected = { ["x86.s"] = "asm", ["arm.S"] = "asm", ["theme.sass"] = "sass", ["notes.txt"] = "text" }
  for _, file in ipairs(cases.foreign) do
    open(file)
    assert(vim.bo.filetype == expected[file], file .. " is " .. vim.bo.filetype)
    assert(#vim.lsp.get_clients({ bufnr = 0 }) == 0)
  end
end)

test("a dump pasted into a new buffer is checked", function()
  vim.cmd.enew()
  vim.fn.setline(1, vim.fn.readfile(path("sum.s")))
  vim.bo.filetype = "amdgpu"
  expect_errors(1)
  vim.cmd("Gpuasm fix")
  expect_errors(0)
end)

test("serial, tighten and resync rewrite the waits", function()
  open_fault("sum.s")
  vim.cmd("%Gpuasm serial")
  expect_text("ds_read_b32 v4, v1\n\ts_waitcnt")
  vim.cmd("%Gpuasm tighten")
  expect_text("ds_read_b32 v4, v1\n\tds_read_b32")
  expect_errors(0)
  vim.cmd("edit! | 6")
  expect_errors(1)
  vim.cmd("Gpuasm resync")
  expect_text("s_waitcnt lgkmcnt(1)\n\tv_mul_f32")
end)

test("an instruction moves, with its waits kept right", function()
  open_fault("sum.s")
  vim.cmd("Gpuasm fix")
  expect_errors(0)
  vim.cmd("5")
  vim.cmd("Gpuasm up")
  expect_text("offset:256\n\tds_read_b32 v4, v1\n\ts_waitcnt lgkmcnt(0)")
  eventually("the cursor follow", function()
    return vim.fn.line(".") == 4
  end)
end)

test("the target can be chosen", function()
  open_fault("sum.s")
  expect_target("gfx942")
  assert(vim.deep_equal(vim.fn.getcompletion("Gpuasm target gfx90a", "cmdline"), { "gfx90a" }))
  vim.cmd("Gpuasm target gfx90a")
  expect_target("gfx90a")
  vim.cmd("Gpuasm target auto")
  expect_target("gfx942")
end)

test("the report leads back to the source", function()
  open_fault("sum.s")
  vim.cmd("Gpuasm report")
  eventually("the report", function()
    return has(vim.fn.bufname(), "report")
  end)
  assert(vim.fn.search("v_add_f32") > 0, text())
  vim.cmd.normal("\r")
  assert(has(vim.fn.bufname(), "sum.s") and vim.fn.line(".") == 8)
end)

test("a code object opens as a listing", function()
  vim.cmd.Gpuasm({ "open", vim.env.CODE_OBJECT })
  expect_errors(1)
  assert(vim.bo.filetype == "amdgpu" and not vim.bo.modifiable)
end)

test("a killed server is reported, and can be restarted", function()
  open_fault("sum.s")
  for _, pid in ipairs(vim.api.nvim_get_proc_children(vim.fn.getpid())) do
    vim.uv.kill(pid, "sigkill")
  end
  expect_message(":Gpuasm restart")
  expect_errors(0)
  vim.cmd("Gpuasm restart")
  expect_errors(1)
  vim.cmd("Gpuasm restart")
  expect_errors(1)
  assert(#vim.lsp.get_clients({ bufnr = 0 }) == 1)
end)

test("the health check and the help page work", function()
  vim.cmd("silent checkhealth gpuasm")
  expect_text("ir3: compiled")
  assert(not has(text(), "ERROR") and not has(text(), "WARNING"), text())
  vim.cmd("help gpuasm-install")
  assert(vim.bo.filetype == "help" and has(vim.fn.bufname(), "gpuasm.txt"))
end)

test("a missing server is reported", function()
  vim.lsp.config("gpuasm", { cmd = { "no-such-gpuasm", "lsp" } })
  open("sum.s")
  expect_message("cannot find `no-such-gpuasm`")
end)

vim.cmd.cquit({ count = math.min(failures, 1), bang = true })
