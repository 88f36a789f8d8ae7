<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\SampledJob;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** Takes every nth job of a database queue, by its id. It takes no lock. */
final class DatabaseSampler
{
    private const JOBS = 4000;

    /** The arrival rate is measured among the newest jobs, so none of those is skipped. */
    private const NEWEST = 1000;

    private const GLANCED = 100;

    /** @var list<SampledJob> */
    private array $sample = [];

    /** @return list<SampledJob> */
    public static function take(Builder $table, QueueFact $queue, int $retryAfter): array
    {
        [$sampler, $now] = [new self(), Carbon::now()->getTimestamp()];
        $jobs = static fn(): Builder => $table->clone()->where('queue', $queue->queue);
        $isDue = static fn(Builder $job): Builder => $job->whereNull('reserved_at')->where('available_at', '<=', $now);
        $expired = $now - $retryAfter;
        $isPending = static fn(Builder $job): Builder => $job->where($isDue)->orWhere('reserved_at', '<=', $expired);
        $parts = [
            'pending' => [$queue->pending, $jobs()->where($isPending)],
            'reserved' => [$queue->running, $jobs()->where('reserved_at', '>', $expired)],
            'delayed' => [$queue->delayed, $jobs()->whereNull('reserved_at')->where('available_at', '>', $now)],
        ];
        $isSmall = ((int) $queue->pending + (int) $queue->running + (int) $queue->delayed) <= Backlogs::READ_WHOLE;
        foreach ($parts as $part => [$count, $query]) {
            // In a large queue, looking for what is not there would read all of it.
            if ($isSmall || (int) $count > 0) {
                $sampler->read($part, $query, (int) $count, $isSmall);
            }
        }

        return $sampler->sample;
    }

    /** @return list<SampledJob> Pending ones, evenly from its whole length. */
    public static function glance(Builder $table, QueueFact $queue): array
    {
        [$sampler, $stride] = [new self(), self::primeFrom(intdiv((int) $queue->pending, self::GLANCED))];
        $jobs = $table->where('queue', $queue->queue)->whereRaw('id % ? = 0', [$stride])->whereNull('reserved_at');
        $due = $jobs->where('available_at', '<=', Carbon::now()->getTimestamp());
        $sampler->add('pending', $due->limit(4 * self::GLANCED), $stride);

        return $sampler->sample;
    }

    /** @param 'pending'|'delayed'|'reserved' $part */
    private function read(string $part, Builder $jobs, int $count, bool $isSmall): void
    {
        if ($count <= Backlogs::READ_WHOLE) {
            // Reserved jobs are the oldest, and a limit ends the search once they have been found.
            $limit = $isSmall ? 2 * Backlogs::READ_WHOLE : $count;
            $this->add($part, $jobs->orderBy('id', $part === 'delayed' ? 'desc' : 'asc')->limit($limit), 1);

            return;
        }
        $oldest = $this->add($part, $jobs->clone()->orderByDesc('id')->limit(self::NEWEST), 1);
        $stride = self::primeFrom(intdiv($count, self::JOBS));
        $older = $jobs->where('id', '<', $oldest)->whereRaw('id % ? = 0', [$stride]);
        $this->add($part, $older->limit(4 * self::JOBS), $stride);
    }

    /**
     * @param 'pending'|'delayed'|'reserved' $part
     * @return int The last id.
     */
    private function add(string $part, Builder $jobs, int $weight): int
    {
        $id = 0;
        foreach (PayloadEnds::select($jobs->select('id'))->get() as $job) {
            $tail = $job->tail === null ? null : (string) $job->tail;
            $this->sample[] = new SampledJob(head: (string) $job->head, tail: $tail, part: $part, weight: $weight);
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
