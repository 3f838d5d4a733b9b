-- For wrk: asks for the codes in the file given after "--", in turn, as a browser would.
local requests, sent = {}, 0

function init(arguments)
    for code in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", "/" .. code, {
            ["Host"] = "s.example",
            ["User-Agent"] = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_" .. #requests % 5 .. " like Mac OS X) "
                .. "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1",
            ["Referer"] = "https://r" .. #requests % 7 .. ".example/x",
            ["Accept-Language"] = "en-US",
        })
    end
end

function request()
    sent = sent % #requests + 1
    return requests[sent]
end
