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
    case RanTwice = 'ran_twice';
    case LongRunning = 'long_running';
    case LeftLock = 'left_lock';
    case MissingJob = 'missing_job';
    case MissedSchedule = 'missed_schedule';
    case FailureRate = 'failure_rate';
    case FailingClass = 'failing_class';
    case Spike = 'spike';
    case Regression = 'regression';
    case Leak = 'leak';
    case StalledBatch = 'stalled_batch';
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
            self::RanTwice => Events\JobRanTwice::class,
            self::LongRunning => Events\JobRunningLong::class,
            self::LeftLock => Events\LockLeft::class,
            self::MissingJob => Events\JobMissing::class,
            self::MissedSchedule => Events\ScheduledJobMissed::class,
            self::FailureRate => Events\FailureRateExceeded::class,
            self::FailingClass => Events\ClassFailing::class,
            self::Spike => Events\FailuresSpiking::class,
            self::Regression => Events\ReleaseRegressed::class,
            self::Leak => Events\WorkersLeaking::class,
            self::StalledBatch => Events\BatchStalled::class,
            self::Failures => Events\JobsFailing::class,
            self::Unchecked => Events\AlertNoLongerChecked::class,
            self::Recovery => Events\AlertRecovered::class,
            self::Trial => Events\TrialAlert::class,
        };
    }
}
