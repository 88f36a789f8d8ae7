<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Servers\RedisScript;

/** What one Redis queue held at one instant: its list, and its sorted sets of delayed and of reserved jobs. */
final readonly class RedisSnapshot
{
    /**
     * It writes nothing, looks at 23 jobs of a list at most, and returns those that may be first attempts. Once it has
     * seen a megabyte of them it leaves the remaining queues to the next call. A queue is 0 if its keys are no queue's.
     */
    private const SCRIPT = <<<'LUA'
        local now, bytes, queues = ARGV[1], 0, {}
        local places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 24, 32, 64, 128, 256, 512, 1024, 4096}
        local function holds(key, kind)
            local found = redis.call('type', key).ok
            return found == kind or found == 'none'
        end
        local function sorted(key)
            local first = redis.call('zrange', key, 0, 0, 'withscores')[2]
            if not first then return {0, 0, now} end
            return {redis.call('zcard', key), redis.call('zcount', key, '-inf', now), first}
        end
        local function snapshot(list, delayed, reserved)
            if not (holds(list, 'list') and holds(delayed, 'zset') and holds(reserved, 'zset')) then return 0 end
            local length, head, sample, seen = redis.call('llen', list), '', {}, 0
            local function look(place)
                if seen >= 1048576 then return end
                local job = redis.call('lindex', list, place)
                seen = seen + #job
                if place == 0 then head = redis.sha1hex(job) end
                if string.find(job, '"attempts":0', 1, true) then sample[#sample + 1] = job end
            end
            for _, place in ipairs(places) do
                if place >= length - 1 then break end
                look(place)
            end
            if length > 0 then look(length - 1) end
            bytes = bytes + seen
            return {length, sorted(delayed), sorted(reserved), head, sample}
        end
        for at = 1, #KEYS, 3 do
            queues[#queues + 1] = snapshot(KEYS[at], KEYS[at + 1], KEYS[at + 2])
            if bytes >= 1048576 then break end
        end
        return queues
        LUA;

    /**
     * @param array{int, int, string} $delayed How many there are, how many of them are due, and when the first is.
     * @param array{int, int, string} $reserved The same, of when reservations expire.
     * @param string $head A digest of the first job in the list, which differs for each attempt.
     * @param list<string> $sample
     */
    private function __construct(
        public int $listed,
        public array $delayed,
        public array $reserved,
        public string $head,
        public array $sample,
    ) {}

    /**
     * @param list<string> $keys The queues' lists.
     * @return non-empty-list<?self> For the first few keys at least. Null where they hold something else.
     */
    public static function take(Connection $redis, array $keys, int $now): array
    {
        $all = array_merge(...array_map(static fn(string $key): array => [
            $key,
            "{$key}:delayed",
            "{$key}:reserved",
        ], $keys));

        return array_map(self::parse(...), RedisScript::run($redis, self::SCRIPT, $all, [(string) $now]));
    }

    private static function parse(mixed $reply): ?self
    {
        /** @var 0|array{int, array{int, int, string}, array{int, int, string}, string, list<string>} $reply */
        return $reply === 0 ? null : new self($reply[0], $reply[1], $reply[2], $reply[3], $reply[4]);
    }
}
