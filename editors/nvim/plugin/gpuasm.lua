if vim.g.loaded_gpuasm then
  return
end
vim.g.loaded_gpuasm = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("gpuasm needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

local languages = require("gpuasm.languages")
languages.register()

local group = vim.api.nvim_create_augroup("gpuasm", {})

-- Before `vim.lsp.enable`, so that a buffer has its name when the server first hears of it.
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = languages.ids(),
  callback = function(event)
    require("gpuasm.buffer").prepare(event.buf)
  end,
})

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "gpuasm" then
      require("gpuasm.buffer").show_hints(event.buf)
    end
  end,
})

vim.lsp.enable("gpuasm")

vim.api.nvim_create_user_command("Gpuasm", function(call)
  require("gpuasm.commands").run(call)
end, {
  desc = "Fix, rewrite or report on GPU assembly",
  nargs = "+",
  range = true,
  complete = function(lead, line)
    return require("gpuasm.commands").complete(lead, line)
  end,
})

vim.api.nvim_set_hl(0, "@lsp.mod.inFlight", { link = "GpuasmInFlight", default = true })
vim.api.nvim_set_hl(0, "GpuasmInFlight", { link = "DiagnosticWarn", default = true })
