<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Closure;
use Generator;
use QueenMonitor\Sources\Waiting\Lot;
use QueenMonitor\Sources\Waiting\RedisShelf;
use QueenMonitor\Sources\Waiting\State;

/**
 * Taking a job out of a list costs Redis a step for each job between it and the nearer end. Where that would be too
 * many, the list is turned once round instead: its head is cut off, and those that stay are pushed on its tail.
 */
final readonly class RedisMover implements Mover
{
    /** About 2 ms of Redis's time. */
    public const MAX_DEPTH = 20_000;

    /** Each costs a walk to its place. */
    private const JOBS_PER_CUT = 100;

    /**
     * The keys are the source, the target, the list that wakes workers, and one that does not exist. ARGV[1] says what
     * the target is, ARGV[2] whether jobs leave or join the pending, and the jobs follow from ARGV[5]. Nothing undoes a
     * script that fails, so what could be refused is tried first. A first write that frees is allowed to a full Redis.
     */
    private const START = <<<'LUA'
        redis.call('lrem', KEYS[4], 1, '')
        redis.call('ltrim', KEYS[4], 0, -1)
        redis.call('llen', KEYS[3])
        redis.call(ARGV[1] == 'set' and 'zcard' or 'llen', KEYS[2])
        local wanted, moved, reply = {}, {}, {0}
        for at = 5, #ARGV do wanted[ARGV[at]] = at - 5 end
        local function take(job)
            moved[#moved + 1] = job
            reply[#reply + 1] = wanted[job]
            wanted[job] = nil
        end

        LUA;

    private const END = <<<'LUA'

        if #moved == 0 then return reply end
        if ARGV[1] == 'list' then redis.call('rpush', KEYS[2], unpack(moved)) end
        if ARGV[2] == 'leave' then redis.call('ltrim', KEYS[3], #moved, -1) end
        if ARGV[2] == 'join' then for _ = 1, #moved do redis.call('rpush', KEYS[3], 1) end end
        return reply
        LUA;

    private const FROM_SET = <<<'LUA'
        for at = 5, #ARGV do
            local score = redis.call('zscore', KEYS[1], ARGV[at])
            if score then
                if ARGV[1] == 'set' then redis.call('zadd', KEYS[2], score, ARGV[at]) end
                redis.call('zrem', KEYS[1], ARGV[at])
                take(ARGV[at])
            end
        end
        LUA;

    /** Looks from the place ARGV[3] to ARGV[4]. */
    private const CUT = <<<'LUA'
        local from = tonumber(ARGV[3])
        for at, job in ipairs(redis.call('lrange', KEYS[1], from, ARGV[4])) do
            if wanted[job] then
                redis.call('lset', KEYS[1], from + at - 1, KEYS[4])
                take(job)
            end
        end
        local is_near_head = from < redis.call('llen', KEYS[1]) - ARGV[4]
        if #moved > 0 then redis.call('lrem', KEYS[1], is_near_head and #moved or -#moved, KEYS[4]) end
        LUA;

    /** Turns the head as far as the job ARGV[3], if that is still among the first ARGV[4]. */
    private const TURN = <<<'LUA'
        local head, count, stayers = redis.call('lrange', KEYS[1], 0, ARGV[4] - 1), 0, {}
        for at, job in ipairs(head) do if job == ARGV[3] then count = at end end
        for at = 1, count do
            if wanted[head[at]] then take(head[at]) else stayers[#stayers + 1] = head[at] end
        end
        if #stayers > 0 then redis.call('rpush', KEYS[1], unpack(stayers)) end
        redis.call('ltrim', KEYS[1], count, -1)
        LUA;

    private const FROM_TAIL = <<<'LUA'
        for at = #ARGV, 5, -1 do
            if redis.call('lrem', KEYS[1], -1, ARGV[at]) == 1 then take(ARGV[at]) end
        end
        LUA;

    public function __construct(
        private RedisShelf $shelf,
        private bool $turns,
    ) {}

    public function sweep(State $state, Closure $pick, Closure $moved): void
    {
        // The set first, since workers move its jobs to the list.
        [$set, $list] = [$this->shelf->setKey($state), $this->shelf->listKey($state)];
        $fromSet = /** @param list<int> $places */ fn(Lot $lot, array $places, Move $move): array => $this->run(
            self::FROM_SET,
            $set,
            $move,
            $lot,
            $places,
        );
        if (!self::each($this->shelf->set($state), $fromSet, $pick, $moved) || $list === null) {
            return;
        }
        $this->turns
            ? $this->turn($list, $pick, $moved)
            : self::each(
                $this->shelf->list($list),
                fn(Lot $lot, array $places, Move $move): array => $this->cut($list, $lot, $places, $move),
                $pick,
                $moved,
            );
    }

    public function dropHeld(Lot $lot): int
    {
        [$script, $key] = $lot->dueAt === []
            ? [self::FROM_TAIL, $this->shelf->heldKey]
            : [self::FROM_SET, $this->shelf->setKey(State::Held)];

        return count($this->run($script, $key, Move::Remove, $lot, array_keys($lot->payloads)));
    }

    /**
     * @param Generator<int, Lot, ?list<int>, void> $lots
     * @param Closure(Lot, list<int>, Move): list<int> $take
     * @param Closure(Lot): ?array{list<int>, Move} $pick
     * @param Closure(int, Lot, Move): void $moved
     * @return bool Whether it came to the end.
     */
    private static function each(Generator $lots, Closure $take, Closure $pick, Closure $moved): bool
    {
        while (($lot = $lots->current()) !== null) {
            $picked = $pick($lot);
            if ($picked === null) {
                return false;
            }
            $taken = $take($lot, ...$picked);
            $moved(count($taken), $lot->only($taken), $picked[1]);
            $lots->send($taken);
        }

        return true;
    }

    /**
     * @param list<int> $places
     * @return list<int>
     */
    private function cut(string $list, Lot $lot, array $places, Move $move): array
    {
        $taken = [];
        foreach (array_chunk($places, self::JOBS_PER_CUT) as $some) {
            // Workers have moved them towards the head since they were read, and seldom far.
            $last = $lot->ahead + max($some) - count($taken);
            $from = $lot->ahead + min($some) - count($taken);
            for (
                $back = min(16, count($lot->payloads)), $tries = 0;
                $some !== [] && $last >= 0 && $tries < 200;
                $tries++
            ) {
                $from = max(0, $from - $back);
                $now = $this->run(self::CUT, $list, $move, $lot, $some, [$from, $last]);
                [$taken, $some] = [[...$taken, ...$now], array_values(array_diff($some, $now))];
                [$back, $last] = [$lot->nextSize(), $from - 1];
            }
        }

        return $taken;
    }

    /**
     * @param Closure(Lot): ?array{list<int>, Move} $pick
     * @param Closure(int, Lot, Move): void $moved
     */
    private function turn(string $list, Closure $pick, Closure $moved): void
    {
        $lot = $this->shelf->slice($list, 0, Lot::FIRST_SIZE);
        [$left, $firstTurned, $isEnding] = [count($lot->payloads) + $lot->behind, [], false];
        while ($left > 0 && $lot->payloads !== []) {
            // Those that were turned first have come round.
            $round = array_key_first(array_filter($lot->payloads, static fn(string $job): bool => array_key_exists(
                $job,
                $firstTurned,
            )));
            $lot = new Lot(array_slice($lot->payloads, 0, min($left, $round ?? $left)));
            if ($lot->payloads === []) {
                return;
            }
            // After a stop the turn is finished with none taken, or the oldest jobs would stay at the tail.
            $picked = $isEnding ? null : $pick($lot);
            [$isEnding, [$places, $move]] = [$picked === null, $picked ?? [[], Move::Hold]];
            $taken = $this->run(self::TURN, $list, $move, $lot, $places, [
                $lot->payloads[count($lot->payloads) - 1],
                count($lot->payloads),
            ]);
            $moved(count($taken), $lot->only($taken), $move);
            $firstTurned += count($firstTurned) < 1000
                ? array_flip(array_diff_key($lot->payloads, array_flip($places)))
                : [];
            $left = $round === null ? $left - count($lot->payloads) : 0;
            $lot = $this->shelf->slice($list, 0, $lot->nextSize());
        }
    }

    /**
     * @param list<int> $places
     * @param array{int|string, int} $bounds
     * @return list<int> The places of those that it has moved.
     */
    private function run(
        string $script,
        string $source,
        Move $move,
        Lot $lot,
        array $places,
        array $bounds = [0, 0],
    ): array {
        if ($places === [] && $script !== self::TURN) {
            return [];
        }
        [$shelf, $isTimed, $none] = [$this->shelf, $script === self::FROM_SET, "{$this->shelf->heldKey}:notify"];
        [$kind, $target] = match ($move) {
            Move::Hold => $isTimed ? ['set', $shelf->setKey(State::Held)] : ['list', $shelf->heldKey],
            Move::PutBack => $isTimed ? ['set', $shelf->setKey(State::Delayed)] : ['list', $shelf->key],
            Move::RunNow => ['list', $shelf->key],
            Move::Remove => ['none', $none],
        };
        $change = match ($shelf->key) {
            $source => 'leave',
            $target => 'join',
            default => '',
        };
        $reply = $shelf->run(
            self::START . $script . self::END,
            [$source, $target, "{$shelf->key}:notify", $none],
            [$kind, $change, ...$bounds, ...$lot->only($places)->payloads],
        );

        return array_map(static fn(mixed $at): int => $places[(int) $at], array_slice($reply, 1));
    }
}
