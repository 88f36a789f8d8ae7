<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Pages;

use Closure;
use Generator;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\QueuedJob;
use QueenMonitor\Servers\RedisScript;

/**
 * Every job of a Redis queue. A job goes round from the list to the reserved set, to the delayed one and back, so calls
 * that follow each other can all miss it. The jobs that can move are therefore read by one script, if they are few.
 */
final readonly class RedisQueuePages
{
    /** Takes the serialised job out of a long payload, so that it does not leave the server. */
    private const SLIM = <<<'LUA'
        local function slim(job)
            if #job <= 8192 then return job end
            local is_json, members = pcall(cjson.decode, job)
            if not is_json or type(members) ~= 'table' or type(members.data) ~= 'table' then return '' end
            members.data = {commandName = members.data.commandName, batchId = members.data.batchId}
            return cjson.encode(members)
        end

        LUA;

    /** The number of reserved jobs and of those due later, then the jobs with their scores. Or -1, for too many. */
    private const MOVING = <<<'LUA'
        local sizes = {redis.call('zcard', KEYS[2]), redis.call('llen', KEYS[1]), redis.call('zcount', KEYS[3], '-inf', ARGV[1])}
        if sizes[1] + sizes[2] + sizes[3] > 2000 then return {-1} end
        local reply, bytes = {sizes[1], redis.call('zcard', KEYS[3]) - sizes[3]}, 0
        for part, key in ipairs({KEYS[2], KEYS[1], KEYS[3]}) do
            for from = 0, sizes[part] - 1, 20 do
                local is_list, to = part == 2, math.min(from + 19, sizes[part] - 1)
                local jobs = is_list and redis.call('lrange', key, from, to) or redis.call('zrange', key, from, to, 'withscores')
                for at = 1, #jobs, is_list and 1 or 2 do
                    bytes = bytes + #jobs[at]
                    if bytes > 2000000 then return {-1} end
                    reply[#reply + 1] = slim(jobs[at])
                    reply[#reply + 1] = is_list and '' or jobs[at + 1]
                end
            end
        end
        return reply
        LUA;

    /** The size of the longest job, the next cursor, then the jobs with their scores. */
    private const PAGE = <<<'LUA'
        local is_list = ARGV[1] == 'list'
        local page = is_list and {'', redis.call('lrange', KEYS[1], ARGV[2], ARGV[3])} or redis.call('zscan', KEYS[1], ARGV[2], 'count', ARGV[3])
        local reply = {0, page[1]}
        for at = 1, #page[2], is_list and 1 or 2 do
            reply[1] = math.max(reply[1], #page[2][at])
            reply[#reply + 1] = slim(page[2][at])
            reply[#reply + 1] = is_list and '' or page[2][at + 1]
        end
        return reply
        LUA;

    private const HEAD = <<<'LUA'
        return {redis.call('llen', KEYS[1]), redis.sha1hex(redis.call('lindex', KEYS[1], 0) or '')}
        LUA;

    /** A job that is due later than this stays where it is for as long as any search lasts. */
    private const SOON_SECONDS = 120;

    private const FIRST_PAGE = 10;

    /** @param Closure(Closure(Connection): mixed): mixed $withRedis */
    public function __construct(
        private Closure $withRedis,
        private string $key,
    ) {}

    /** @return Generator<int, list<QueuedJob>, null, ?string> With why one may be missed. */
    public function read(): Generator
    {
        [$list, $reserved, $delayed] = [$this->key, "{$this->key}:reserved", "{$this->key}:delayed"];
        $soon = Carbon::now()->getTimestamp() + self::SOON_SECONDS;
        $moving = $this->run(self::MOVING, [$list, $reserved, $delayed], [$soon]);
        if ($moving[0] !== -1) {
            yield [
                ...self::jobs(array_slice($moving, 2, 2 * (int) $moving[0]), true),
                ...self::jobs(array_slice($moving, 2 + (2 * (int) $moving[0])), false),
            ];
            yield from $moving[1] === 0 ? [] : $this->set($delayed, false);

            return null;
        }

        // While no worker takes from the list, jobs move only in the order in which these are read.
        [$length, $head] = $this->run(self::HEAD, [$list], []) + [0, ''];
        yield from $this->set($reserved, true);
        yield from $this->set($delayed, false);
        yield from $this->fromTheTail();

        return $length !== 0 && $head === ($this->run(self::HEAD, [$list], [])[1] ?? null)
            ? null
            : 'It is too long to be read at once, and workers move its jobs.';
    }

    /** @return Generator<int, list<QueuedJob>> */
    private function set(string $key, bool $isReserved): Generator
    {
        [$cursor, $size] = ['0', self::FIRST_PAGE];
        do {
            $page = $this->run(self::PAGE, [$key], ['set', $cursor, $size]);
            [$cursor, $size] = [(string) $page[1], self::nextSize((int) $page[0])];

            yield self::jobs(array_slice($page, 2), $isReserved);
        } while ($cursor !== '0');
    }

    /**
     * As workers take jobs the others move towards the head, and so into what is yet to be read.
     *
     * @return Generator<int, list<QueuedJob>>
     */
    private function fromTheTail(): Generator
    {
        [$end, $size] = [(int) $this->run(self::HEAD, [$this->key], [])[0], self::FIRST_PAGE];
        while ($end > 0) {
            $start = max(0, $end - $size);
            $page = $this->run(self::PAGE, [$this->key], ['list', $start, $end - 1]);
            [$end, $size] = [$start, self::nextSize((int) $page[0])];

            yield self::jobs(array_slice($page, 2), false);
        }
    }

    private static function nextSize(int $longest): int
    {
        return max(1, min(300, intdiv(500_000, max(1, $longest))));
    }

    /**
     * @param list<mixed> $reply Each payload, and then its score if it is in a set.
     * @return list<QueuedJob>
     */
    private static function jobs(array $reply, bool $isReserved): array
    {
        return array_map(
            static fn(array $job): QueuedJob => new QueuedJob(
                payload: (string) $job[0],
                isReserved: $isReserved,
                availableAt: is_numeric($job[1] ?? null) ? max(0, (int) $job[1]) : null,
            ),
            array_chunk($reply, 2),
        );
    }

    /**
     * @param list<string> $keys
     * @param list<int|string> $arguments
     * @return non-empty-list<mixed>
     */
    private function run(string $script, array $keys, array $arguments): array
    {
        /** @var non-empty-list<mixed> */
        return ($this->withRedis)(static fn(Connection $redis): array => RedisScript::run(
            $redis,
            self::SLIM . $script,
            $keys,
            array_map(strval(...), $arguments),
        ));
    }
}
