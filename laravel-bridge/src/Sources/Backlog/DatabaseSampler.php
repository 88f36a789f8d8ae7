<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Support\Carbon;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** Takes every nth job of a database queue, by its id. It takes no lock. */
final readonly class DatabaseSampler
{
    private const JOBS = 4000;

    /** Arrivals are measured among these, so all are read. */
    private const NEWEST = 1000;

    private Sample $sample;

    private function __construct(
        private Builder $queue,
    ) {
        $this->sample = new Sample();
    }

    public static function take(Builder $table, QueueFact $queue, int $retryAfter): Sample
    {
        $sampler = new self($table->where('queue', $queue->queue));
        $now = Carbon::now()->getTimestamp();
        $parts = [
            'pending' => static fn(Builder $job): Builder => $job->where(
                static fn(Builder $free): Builder => $free->whereNull('reserved_at')->where('available_at', '<=', $now),
            )->orWhere('reserved_at', '<=', $now - $retryAfter),
            'reserved' => static fn(Builder $job): Builder => $job->where('reserved_at', '>', $now - $retryAfter),
            'delayed' => static fn(Builder $job): Builder => $job->whereNull('reserved_at')->where(
                'available_at',
                '>',
                $now,
            ),
        ];
        $isSmall = ((int) $queue->pending + (int) $queue->running + (int) $queue->delayed) <= Sample::WHOLE;
        foreach ([
            'pending' => $queue->pending,
            'reserved' => $queue->running,
            'delayed' => $queue->delayed,
        ] as $part => $jobs) {
            // In a large queue, looking for what is not there would read all of it.
            if ($isSmall || (int) $jobs > 0) {
                $sampler->read($part, $sampler->queue->clone()->where($parts[$part]), (int) $jobs, $isSmall);
            }
        }

        return $sampler->sample;
    }

    /** @param 'pending'|'delayed'|'reserved' $part */
    private function read(string $part, Builder $jobs, int $count, bool $isSmall): void
    {
        if ($count <= Sample::WHOLE) {
            // Reserved jobs are the oldest, and a limit ends the search once they have been found.
            $this->add(
                $part,
                $jobs->orderBy('id', $part === 'delayed' ? 'desc' : 'asc')->limit(
                    $isSmall ? 2 * Sample::WHOLE : $count,
                ),
                1,
            );

            return;
        }
        $oldest = $this->add($part, $jobs->clone()->orderByDesc('id')->limit(self::NEWEST), 1);
        $stride = self::primeFrom(intdiv($count, self::JOBS));
        $this->add(
            $part,
            $jobs
                ->where('id', '<', $oldest)
                ->whereRaw('id % ? = 0', [$stride])
                ->limit(4 * self::JOBS),
            $stride,
        );
    }

    /**
     * @param 'pending'|'delayed'|'reserved' $part
     * @return int The last id.
     */
    private function add(string $part, Builder $jobs, int $weight): int
    {
        $id = 0;
        foreach (PayloadEnds::select($jobs->select('id'))->get() as $job) {
            $this->sample->add($part, (string) $job->head, $job->tail === null ? null : (string) $job->tail, $weight);
            $id = (int) $job->id;
        }

        return $id;
    }

    /** Jobs are often dispatched in a repeating order, whose length a prime is unlikely to share. */
    private static function primeFrom(int $number): int
    {
        for ($number = max(7, $number), $divisor = 2; ($divisor * $divisor) <= $number; $divisor++) {
            [$number, $divisor] = ($number % $divisor) === 0 ? [$number + 1, 1] : [$number, $divisor];
        }

        return $number;
    }
}
