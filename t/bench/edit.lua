-- For wrk: gives one link after another a new destination. After "--" come the API key and a file of codes.
local codes = {}
local rest
local sent = 0

function init(arguments)
    for code in io.lines(arguments[2]) do
        codes[#codes + 1] = code
    end
    local prefix = '{"url":"https://example.com/' .. os.time() .. "/" .. string.rep("x", 50) .. "?n="
    rest = " HTTP/1.1\r\nHost: s.example\r\nAuthorization: Bearer " .. arguments[1]
        .. "\r\nContent-Type: application/json\r\nContent-Length: " .. #prefix + 12 .. "\r\n\r\n" .. prefix
end

function request()
    sent = sent + 1
    return "PATCH /api/v1/links/" .. codes[sent % #codes + 1] .. rest .. string.format('%010d"}', sent)
end
