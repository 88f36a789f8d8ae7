--!df flags=allow-undeclared-keys
-- The line above is for Dragonfly: the names of the keys that a scan or a clean-up reaches are read from an index.
-- Each entry is a hash of version (v), write time (t) and value (d) that Redis expires by itself.
-- Two sorted sets stand in for KEYS: `index` lists the keys in byte order, `expiry` says when to unlist them.
-- There is a pair for each of two spaces: the keys that the first release also uses, and those with a hash tag.
local operation = ARGV[1]
local shared = { prefix = ARGV[2], index = KEYS[1], expiry = KEYS[2] }
local tagged = { prefix = ARGV[2] .. '{v2}', index = KEYS[3], expiry = KEYS[4] }
local time = redis.call('TIME')
local now = time[1] .. string.format('%03d', math.floor(time[2] / 1000))

local function space_of(key)
    return (key:sub(1, 11) == 'monitor/v1/' or key:sub(1, 5) == 'tags/') and shared or tagged
end

local function name_of(key)
    return space_of(key).prefix .. key
end

local function read(keys, from, to)
    local entries = {}
    for i = from, to do
        local entry = redis.call('HMGET', name_of(keys[i]), 'd', 'v', 't')
        if entry[1] then
            entries[#entries + 1] = { keys[i], entry[1], entry[2], entry[3] }
        end
    end
    return entries
end

local function remove(key)
    redis.call('DEL', name_of(key))
    redis.call('ZREM', space_of(key).index, key)
    redis.call('ZREM', space_of(key).expiry, key)
end

if operation == 'get' then
    return { now, false, read(ARGV, 3, #ARGV) }
end

if operation == 'scan' then
    local keys = redis.call('ZRANGEBYLEX', space_of(ARGV[3]:sub(2)).index, ARGV[3], ARGV[4], 'LIMIT', 0, ARGV[5])
    return { now, #keys == tonumber(ARGV[5]) and keys[#keys], read(keys, 1, #keys) }
end

-- lost: a range, and a key that must be listed if it exists. Eviction takes an entry or an index without the other.
if operation == 'lost' then
    local space, witness = space_of(ARGV[3]:sub(2)), ARGV[5]
    local function exists(key) return redis.call('HGET', name_of(key), 'v') end
    if exists(witness) and #redis.call('ZRANGEBYLEX', space.index, '[' .. witness, '[' .. witness) == 0 then
        return { now, witness, {} }
    end
    -- Redis expires a key by its own reading of the clock, which may be a moment from ours. ZSCORE would be simpler,
    -- but is not among the commands that an ACL user is told to have.
    local is_due = {}
    for _, key in ipairs(redis.call('ZRANGEBYSCORE', space.expiry, '-inf', string.format('%d', now + 1000))) do
        is_due[key] = true
    end
    for _, key in ipairs(redis.call('ZRANGEBYLEX', space.index, ARGV[3], ARGV[4], 'LIMIT', 0, 500)) do
        if not is_due[key] and not exists(key) then
            return { now, key, {} }
        end
    end
    return { now, false, {} }
end

-- commit: version, number of writes, then (key, guard, value, ttl) for each, then the keys to read.
local version, last = ARGV[3], 4 + 4 * ARGV[4]
for i = 5, last, 4 do
    local guard = ARGV[i + 1]
    local stored = guard ~= '' and (redis.call('HGET', name_of(ARGV[i]), 'v') or 'absent')
    -- This very commit, sent again because its reply was lost.
    if stored == version then
        return { now, false, read(ARGV, last + 1, #ARGV) }
    elseif stored and stored ~= guard then
        return { now, 'conflict', {} }
    end
end
-- Redis does not undo a script that stops halfway, so look for a missing right first. Before 7.0 it cannot be asked.
if rawget(redis, 'acl_check_cmd') then
    local index = tagged.index
    for _, command in ipairs({
        { 'HSET', index, 0, 0 }, { 'DEL', index }, { 'EXPIRE', index, 0 }, { 'PERSIST', index }, { 'HMGET', index, 0 },
        { 'ZADD', index, 0, 0 }, { 'ZREM', index, 0 }, { 'ZRANGEBYSCORE', index, 0, 0 },
    }) do
        if not redis.acl_check_cmd(unpack(command)) then
            return redis.error_reply('NOPERM this user may not run ' .. command[1])
        end
    end
end
for i = 5, last, 4 do
    local key, value, ttl = ARGV[i], ARGV[i + 2], tonumber(ARGV[i + 3])
    if value == '' then
        remove(key)
    else
        local space = space_of(key)
        local prefix, index, expiry = space.prefix, space.index, space.expiry
        redis.call('HSET', prefix .. key, 'v', version, 't', now, 'd', value)
        redis.call('ZADD', index, 0, key)
        if ttl then
            redis.call('EXPIRE', prefix .. key, ttl)
            redis.call('ZADD', expiry, now + ttl * 1000, key)
        else
            redis.call('PERSIST', prefix .. key)
            redis.call('ZREM', expiry, key)
        end
    end
end
for _, space in ipairs({ shared, tagged }) do
    for _, key in ipairs(redis.call('ZRANGEBYSCORE', space.expiry, 0, now, 'LIMIT', 0, 512)) do
        remove(key)
    end
end
return { now, false, read(ARGV, last + 1, #ARGV) }
