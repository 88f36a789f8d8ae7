<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts;

enum Kind: string
{
    case Store = 'store';
    case StaleFigures = 'stale_figures';
    case NoWorkers = 'no_workers';
    case LongWait = 'long_wait';
    case Depth = 'depth';
    case UnreadableQueues = 'unreadable_queues';
    case PoisonJob = 'poison_job';
    case LongRunning = 'long_running';
    case MissingJob = 'missing_job';
    case FailureRate = 'failure_rate';
    case Regression = 'regression';
    case Failures = 'failures';
    case Unchecked = 'unchecked';
    case Recovery = 'recovery';
    case Trial = 'trial';

    /** @return class-string */
    public function eventClass(): string
    {
        return match ($this) {
            self::Store => Events\StoreUnreadable::class,
            self::StaleFigures => Events\FiguresStale::class,
            self::NoWorkers => Events\QueueHasNoWorkers::class,
            self::LongWait => Events\LongWaitDetected::class,
            self::Depth => Events\QueueDepthExceeded::class,
            self::UnreadableQueues => Events\QueuesUnreadable::class,
            self::PoisonJob => Events\PoisonJobDetected::class,
            self::LongRunning => Events\JobRunningLong::class,
            self::MissingJob => Events\JobMissing::class,
            self::FailureRate => Events\FailureRateExceeded::class,
            self::Regression => Events\ReleaseRegressed::class,
            self::Failures => Events\JobsFailing::class,
            self::Unchecked => Events\AlertNoLongerChecked::class,
            self::Recovery => Events\AlertRecovered::class,
            self::Trial => Events\TrialAlert::class,
        };
    }
}
