<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use Generator;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\RedisScript;
use QueenMonitor\Sources\Queues\Parking;

/**
 * Places shift while workers take jobs, so each call goes on after the last job that the one before it saw. Whoever
 * takes jobs out of a lot sends their places to the generator.
 */
final readonly class RedisShelf implements Shelf
{
    private const LIST_PAGE = <<<'LUA'
        local jobs = redis.call('lrange', KEYS[1], ARGV[1], ARGV[2])
        jobs[#jobs + 1] = redis.call('llen', KEYS[1])
        return jobs
        LUA;

    /** After the job ARGV[1], or if that has gone from the score ARGV[2], up to the score ARGV[3]. */
    private const SET_PAGE = <<<'LUA'
        local rank = ARGV[1] ~= '' and redis.call('zrank', KEYS[1], ARGV[1])
        local from = rank and rank + 1 or redis.call('zcount', KEYS[1], '-inf', '(' .. ARGV[2])
        local to = math.min(from + ARGV[4], redis.call('zcount', KEYS[1], '-inf', ARGV[3])) - 1
        local jobs = to < from and {} or redis.call('zrange', KEYS[1], from, to, 'withscores')
        jobs[#jobs + 1] = from
        return jobs
        LUA;

    public string $heldKey;

    /** @param Closure(Closure(Connection): mixed): mixed $withRedis */
    public function __construct(
        private Closure $withRedis,
        public string $key,
    ) {
        $this->heldKey = $key . Parking::ENDING;
    }

    public function lots(State $state): Generator
    {
        $listed = 0;
        foreach ($this->listKey($state) === null ? [] : $this->list((string) $this->listKey($state)) as $lot) {
            $listed = $lot->ahead + count($lot->payloads);
            yield $lot;
        }
        foreach ($this->set($state) as $lot) {
            yield new Lot($lot->payloads, $lot->dueAt, ahead: $listed + $lot->ahead);
        }
    }

    public function listKey(State $state): ?string
    {
        return match ($state) {
            State::Pending => $this->key,
            State::Held => $this->heldKey,
            default => null,
        };
    }

    public function setKey(State $state): string
    {
        return match ($state) {
            State::Held => "{$this->heldKey}:delayed",
            State::Reserved => "{$this->key}:reserved",
            default => "{$this->key}:delayed",
        };
    }

    /** @return Generator<int, Lot, ?list<int>, void> */
    public function list(string $key): Generator
    {
        [$size, $last, $at] = [Lot::FIRST_SIZE, null, -1];
        while (true) {
            $lot = $last === null ? $this->slice($key, 0, $size) : $this->after($key, $last, $at, $size);
            if ($lot->payloads === []) {
                return;
            }
            $taken = yield $lot;
            $stayers = array_diff_key($lot->payloads, array_flip($taken ?? []));
            $last = match (true) {
                $stayers !== [] => (string) end($stayers),
                $lot->ahead === 0 => null,
                default => $last,
            };
            [$size, $at] = [$lot->nextSize(), $lot->ahead + count($stayers) - 1];
            if ($lot->behind === 0) {
                return;
            }
        }
    }

    /**
     * A job that is due stays in the set until a worker moves it, and is pending all the same.
     *
     * @return Generator<int, Lot, ?list<int>, void>
     */
    public function set(State $state): Generator
    {
        [$now, $size, $last] = [Carbon::now()->getTimestamp(), Lot::FIRST_SIZE, ''];
        [$from, $to] = [$state === State::Delayed ? $now + 1 : '-inf', $state === State::Pending ? $now : '+inf'];
        do {
            $reply = $this->run(self::SET_PAGE, [$this->setKey($state)], [$last, $from, $to, $size]);
            $ahead = (int) array_pop($reply);
            $pairs = array_chunk(array_map(strval(...), $reply), 2);
            /** @var list<string> $payloads */
            $payloads = array_column($pairs, 0);
            $lot = new Lot($payloads, array_values(array_map(intval(...), array_column($pairs, 1))), ahead: $ahead);
            $taken = yield $lot;
            $stayers = array_diff_key($pairs, array_flip($taken ?? []));
            [$last, $from] = $stayers === [] ? [$last, $from] : end($stayers) + ['', ''];
            [$isLast, $size] = [count($pairs) < $size, $lot->nextSize()];
        } while (!$isLast);
    }

    public function slice(string $key, int $from, int $size): Lot
    {
        $reply = $this->run(self::LIST_PAGE, [$key], [$from, $from + $size - 1]);
        $length = (int) array_pop($reply);

        /** @var list<string> $reply */
        return new Lot($reply, ahead: $from, behind: max(0, $length - $from - count($reply)));
    }

    /**
     * @param list<string> $keys
     * @param list<int|string> $arguments
     * @return non-empty-list<mixed>
     */
    public function run(string $script, array $keys, array $arguments): array
    {
        [$texts, $began] = [array_map(strval(...), $arguments), Budget::now()];
        /** @var non-empty-list<mixed> $reply */
        $reply = ($this->withRedis)(
            static fn(Connection $redis): array => RedisScript::run($redis, $script, $keys, $texts),
        );
        // Redis serves one call at a time, so the workers get their turn.
        usleep(max(0, (int) min(20_000, 1.5e6 * (Budget::now() - $began))));

        return $reply;
    }

    /** `$last` was at `$at`, and can only have moved towards the head. If it has gone, so has all before it. */
    private function after(string $key, string $last, int $at, int $size): Lot
    {
        $back = min(16, $size);
        do {
            $from = max(0, $at - $back);
            $lot = $this->slice($key, $from, $at - $from + 1 + $size);
            $places = array_keys(array_slice($lot->payloads, 0, $at - $from + 1), $last, true);
            [$at, $back] = [$from - 1, $size];
        } while ($places === [] && $from > 0);
        $seen = max([-1, ...$places]) + 1;

        return new Lot(array_slice($lot->payloads, $seen), ahead: $from + $seen, behind: $lot->behind);
    }
}
