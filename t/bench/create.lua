-- For wrk: creates one new link with each request. After "--" come the API key and a word that no other run uses.
local head, prefix
local sent = 0

function init(arguments)
    prefix = '{"url":"https://example.com/' .. arguments[2] .. "/" .. string.rep("x", 60 - #arguments[2]) .. "?n="
    head = "POST /data/shorten HTTP/1.1\r\nHost: s.example\r\nAuthorization: Bearer " .. arguments[1]
        .. "\r\nContent-Type: application/json\r\nContent-Length: " .. #prefix + 12 .. "\r\n\r\n"
end

function request()
    sent = sent + 1
    return head .. prefix .. string.format('%010d"}', sent)
end
