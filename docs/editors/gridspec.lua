-- gridspec in Neovim 0.7 or later. Copy this file to ~/.config/nvim/plugin/gridspec.lua.
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.puzzle",
  callback = function(event)
    vim.bo.filetype = "gridspec"
    vim.bo.commentstring = "// %s"
    vim.bo.expandtab, vim.bo.shiftwidth = true, 2
    vim.bo.omnifunc, vim.bo.tagfunc = "v:lua.vim.lsp.omnifunc", "v:lua.vim.lsp.tagfunc"

    local server = { name = "gridspec", cmd = { "gridspec", "lsp" } }
    if vim.lsp.start then
      vim.lsp.start(server)
    else
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(event.buf, client)
    end

    local keys = {
      K = vim.lsp.buf.hover,
      gd = vim.lsp.buf.definition,
      gra = vim.lsp.buf.code_action,
      gQ = vim.lsp.buf.format or vim.lsp.buf.formatting,
    }
    for key, action in pairs(keys) do
      vim.keymap.set("n", key, action, { buffer = event.buf })
    end
  end,
})
