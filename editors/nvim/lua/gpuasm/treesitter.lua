-- Highlighting and folds. Each grammar is compiled on first use, and again when it changes.

local paths = require("gpuasm.paths")

local M = {}

---Neovim computes every line's fold level on opening a file, which takes too long beyond this.
local MOST_LINES_FOLDED = 20000

---@type table<string, integer[]> The buffers that wait for each parser being compiled.
local waiting = {}

---@type table<string, string> Why each parser could not be compiled.
M.failures = {}

---@param language string
---@return string
local function library(language)
  return ("%s/parser/%s.so"):format(paths.built, language)
end

---@param language string
---@return string
local function sources(language)
  return ("%s/%s/src"):format(paths.grammars, language)
end

---@param language string
---@return boolean
function M.is_built(language)
  return vim.fn.getftime(library(language)) >= math.max(0, vim.fn.getftime(sources(language) .. "/parser.c"))
end

---@param language string
---@return string? problem
function M.why_unbuildable(language)
  if vim.fn.isdirectory(sources(language)) == 0 then
    return "the grammars are missing: load the plugin from a whole checkout of gpuasm"
  elseif not M.compiler() then
    return "no C compiler was found: install one, or name it in $CC"
  end
end

---@return string?
function M.compiler()
  return vim.iter({ vim.env.CC or "cc", "cc", "gcc", "clang" }):find(function(name)
    return vim.fn.executable(name) == 1
  end)
end

---Queries go on the runtime path, where users can extend or replace them.
---@param language string
local function install_queries(language)
  local from, to = ("%s/%s/queries"):format(paths.grammars, language), ("%s/queries/%s"):format(paths.built, language)
  vim.fn.mkdir(to, "p")
  for name in vim.fs.dir(from) do
    vim.uv.fs_copyfile(from .. "/" .. name, to .. "/" .. name)
  end
  if not vim.list_contains(vim.opt.runtimepath:get(), paths.built) then
    vim.opt.runtimepath:append(paths.built)
  end
end

---@param buf integer
---@param language string
local function enable(buf, language)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].filetype ~= language then
    return
  end
  install_queries(language)
  vim.treesitter.language.add(language, { path = library(language) })
  vim.treesitter.start(buf, language)
  if vim.api.nvim_buf_line_count(buf) > MOST_LINES_FOLDED then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buf)) do
    local options = vim.wo[window][0]
    if options.foldmethod == "manual" then
      options.foldlevel, options.foldexpr, options.foldmethod = 99, "v:lua.vim.treesitter.foldexpr()", "expr"
    end
  end
end

---@param language string
local function build(language)
  -- Another Neovim may be loading the library, so it appears whole or not at all.
  local partial = library(language) .. "." .. vim.uv.os_getpid()
  vim.fn.mkdir(vim.fs.dirname(partial), "p")
  local folder = sources(language)
  local command = { M.compiler(), "-shared", "-fPIC", "-O1", "-I", folder, folder .. "/parser.c", "-o", partial }
  ---@param done vim.SystemCompleted
  local function on_exit(done)
    local buffers = waiting[language]
    waiting[language] = nil
    if done.code ~= 0 or not vim.uv.fs_rename(partial, library(language)) then
      M.failures[language] = "the parser did not compile: " .. done.stderr
      return vim.notify("gpuasm: no highlighting; see :checkhealth gpuasm", vim.log.levels.WARN)
    end
    for _, buf in ipairs(buffers) do
      enable(buf, language)
    end
  end
  vim.system(command, {}, vim.schedule_wrap(on_exit))
end

---@param buf integer
function M.start(buf)
  local language = vim.bo[buf].filetype
  if M.is_built(language) then
    enable(buf, language)
  elseif waiting[language] then
    table.insert(waiting[language], buf)
  elseif not M.failures[language] and not M.why_unbuildable(language) then
    waiting[language] = { buf }
    build(language)
  end
end

return M
