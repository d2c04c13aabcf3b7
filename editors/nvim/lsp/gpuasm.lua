---@type vim.lsp.Config
return {
  cmd = { "gpuasm", "lsp" },
  filetypes = require("gpuasm.languages").ids(),
  root_markers = { "gpuasm.toml", ".git" },
  -- The server answers within a frame, so holding edits back would only add delay.
  flags = { debounce_text_changes = 0 },
  capabilities = { experimental = { gpuasmStatus = true } },
  before_init = function(params, config)
    params.initializationOptions = config.init_options or vim.tbl_get(config, "settings", "gpuasm")
  end,
  handlers = {
    ["gpuasm/status"] = function(_, status)
      require("gpuasm.target").remember(status)
    end,
  },
  commands = {
    ["gpuasm.showReport"] = function(_, context)
      require("gpuasm.report").show(context.bufnr)
    end,
  },
  on_exit = function(code, signal)
    require("gpuasm.server").exited(code, signal)
  end,
}
