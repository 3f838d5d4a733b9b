-- For wrk: asks for the code given after "--", with a new referrer and user agent every time.
local path, sent = nil, 0
local run = os.time()

function init(arguments)
    path = "/" .. arguments[1]
end

function request()
    sent = sent + 1
    return wrk.format("GET", path, {
        ["User-Agent"] = "Mozilla/5.0 (Linux; Android 14; Model " .. run .. "-" .. sent .. ") AppleWebKit/537.36 "
            .. "(KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36",
        ["Referer"] = "https://r" .. sent .. "." .. run .. ".example/x",
    })
end
