<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\SampledJob;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Servers\RedisScript;
use QueenMonitor\Sources\Queues\Probes\RedisSnapshot;

/** Takes a few jobs from each of many stretches of a Redis queue. Every call is small, so no worker waits for it. */
final class RedisSampler
{
    /** Gives the size of the longest payload, then each payload, cut to its ends if it is long. */
    private const SCRIPT = <<<'LUA'
        local jobs, ends, reply = redis.call(ARGV[1], KEYS[1], ARGV[2], ARGV[3]), tonumber(ARGV[4]), {0}
        for at, job in ipairs(jobs) do
            reply[1] = math.max(reply[1], #job)
            reply[at + 1] = #job > 2 * ends and {job:sub(1, ends), job:sub(-ends)} or {job}
        end
        return reply
        LUA;

    private const SECONDS = 0.6;

    private const STRETCHES = 1000;

    private const GLANCED_STRETCHES = 24;

    private const JOBS_A_STRETCH = 4;

    private const BYTES_A_CALL = 250_000;

    private const MAX_JOBS_A_CALL = 100;

    /** The size of the longest payload so far, which is a guess until one has been seen. */
    private int $longest = self::BYTES_A_CALL / self::JOBS_A_STRETCH;

    private bool $hasSeenAny = false;

    /** @var list<SampledJob> */
    private array $sample = [];

    private readonly Budget $budget;

    private function __construct(
        private readonly Connection $redis,
    ) {
        $this->budget = new Budget(self::SECONDS);
    }

    /**
     * The parts are read in the order that a job moves, so one that moves meanwhile is seen twice rather than missed.
     *
     * @return list<SampledJob>
     */
    public static function take(Connection $redis, string $key): array
    {
        $sampler = new self($redis);
        $snapshot = RedisSnapshot::take($redis, [$key], Carbon::now()->getTimestamp())[0];
        if ($snapshot === null) {
            return $sampler->sample;
        }
        $sampler->read('pending', 'lrange', $key, 0, $snapshot->listed, self::STRETCHES);
        foreach (['reserved' => $snapshot->reserved, 'delayed' => $snapshot->delayed] as $part => [$jobs, $due]) {
            // Only a worker moves those that are due to the list.
            $sampler->read('pending', 'zrange', "{$key}:{$part}", 0, $due, self::STRETCHES);
            $sampler->read($part, 'zrange', "{$key}:{$part}", $due, $jobs - $due, intdiv(self::STRETCHES, 4));
        }

        return $sampler->sample;
    }

    /** @return list<SampledJob> Evenly from the whole list, if that holds nearly all the pending jobs. */
    public static function glance(Connection $redis, string $key, int $pending): array
    {
        $sampler = new self($redis);
        $listed = RedisSnapshot::take($redis, [$key], Carbon::now()->getTimestamp())[0]->listed ?? 0;
        foreach ($listed < (0.9 * $pending) ? [] : self::even($listed, self::GLANCED_STRETCHES) as [$start, $width]) {
            $count = min(self::JOBS_A_STRETCH, $sampler->jobsACall());
            foreach ($sampler->range('lrange', $key, $start + intdiv($width, 2), $count) as $ends) {
                $weight = $width / $count;
                $sampler->sample[] = new SampledJob(
                    head: $ends[0],
                    tail: $ends[1] ?? null,
                    part: 'pending',
                    weight: $weight,
                );
            }
        }

        return $sampler->sample;
    }

    /** @param 'pending'|'delayed'|'reserved' $part */
    private function read(string $part, string $command, string $key, int $from, int $count, int $stretches): void
    {
        if ($count === 0) {
            return;
        }
        $isWhole = $count <= Backlogs::READ_WHOLE;
        $plan = $isWhole ? self::even($count, intdiv($count + 99, 100)) : self::plan($count, $stretches);
        [$found, $covered] = [[], 0];
        foreach ($plan as $visited => [$start, $width]) {
            if ($visited >= 25 && $this->budget->isSpent()) {
                break;
            }
            $jobs = $isWhole
                ? $this->all($command, $key, $from + $start, $width)
                : $this->some($command, $key, $from + $start, $width);
            $found[] = [$jobs, $isWhole && !$this->budget->isSpent() ? count($jobs) : $width];
            $covered += $width;
        }
        foreach ($found as [$jobs, $width]) {
            foreach ($jobs as $ends) {
                $weight = (($width / count($jobs)) * $count) / $covered;
                $this->sample[] = new SampledJob(head: $ends[0], tail: $ends[1] ?? null, part: $part, weight: $weight);
            }
        }
    }

    /**
     * The newest come first, in narrow stretches, since arrivals are measured there. The rest are shuffled, so that
     * the whole length is covered however early the time runs out.
     *
     * @return list<array{int, int}> Each stretch's start and width.
     */
    private static function plan(int $count, int $stretches): array
    {
        [$newest, $end] = [[], $count];
        while (
            ($width = max(self::JOBS_A_STRETCH, intdiv($count - $end, 12))) < ($count / $stretches)
            && $end > $width
        ) {
            $end -= $width;
            $newest[] = [$end, $width];
        }
        $rest = self::even($end, $stretches);
        shuffle($rest);

        return [...$newest, ...$rest];
    }

    /** @return list<array{int, int}> */
    private static function even(int $count, int $stretches): array
    {
        $edge = static fn(int $at): int => intdiv($count * $at, $stretches);

        return array_map(
            static fn(int $at): array => [$edge($at), $edge($at + 1) - $edge($at)],
            range($stretches - 1, 0),
        );
    }

    /** @return list<list<string>> */
    private function some(string $command, string $key, int $start, int $width): array
    {
        $jobs = min($width, self::JOBS_A_STRETCH, $this->jobsACall());

        return $jobs === 0 ? [] : $this->range($command, $key, $start + random_int(0, $width - $jobs), $jobs);
    }

    /** @return list<list<string>> */
    private function all(string $command, string $key, int $start, int $width): array
    {
        for ($jobs = [], $at = 0; $at < $width && ($at === 0 || !$this->budget->isSpent()); $at += $next) {
            $next = min($width - $at, $this->jobsACall());
            array_push($jobs, ...$this->range($command, $key, $start + $at, $next));
        }

        return $jobs;
    }

    private function jobsACall(): int
    {
        return max(1, min(self::MAX_JOBS_A_CALL, intdiv(self::BYTES_A_CALL, max(1, $this->longest))));
    }

    /** @return list<list<string>> */
    private function range(string $command, string $key, int $start, int $jobs): array
    {
        $arguments = [$command, (string) $start, (string) ($start + $jobs - 1), (string) PayloadEnds::CHARACTERS];
        $reply = RedisScript::run($this->redis, self::SCRIPT, [$key], $arguments);
        $longest = (int) array_shift($reply);
        [$this->longest, $this->hasSeenAny] = [$this->hasSeenAny ? max($this->longest, $longest) : $longest, true];

        /** @var list<list<string>> */
        return $reply;
    }
}
