<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Reports;
use QueenMonitor\Text\Mask;
use Throwable;

final readonly class Doctor
{
    private const CHECKS = [
        Checks\Installation::class,
        Checks\Storage::class,
        Checks\History::class,
        Checks\Sharing::class,
        Checks\RedisEviction::class,
        Checks\Alerting::class,
        Checks\WorkerOptions::class,
        Checks\RestartSignal::class,
        Checks\LongJobs::class,
        Checks\Sampler::class,
        Checks\Backlogs::class,
        Checks\FailedJobs::class,
    ];

    public function __construct(
        private Container $container,
    ) {}

    /**
     * Gravest first. It never throws: a check that cannot be made is itself a finding.
     *
     * @return list<Finding>
     */
    public function findings(): array
    {
        $evidence = new Evidence($this->container->make(Reports::class));
        $findings = [];
        foreach (self::CHECKS as $check) {
            try {
                foreach ($this->container->make($check)->examine($evidence) as $finding) {
                    $findings[] = $finding;
                }
            } catch (Throwable $error) {
                $findings[] = new Finding(
                    'unchecked',
                    Level::Warning,
                    'Could not finish checking ' . str(class_basename($check))->snake(' ')->toString(),
                    Mask::message($error->getMessage()),
                    'Remove that cause and run queen:doctor again.',
                );
            }
        }

        $rank = static fn(Finding $finding): int => (int) array_search($finding->level, Level::cases(), true);
        usort($findings, static fn(Finding $a, Finding $b): int => $rank($a) <=> $rank($b));

        return $findings;
    }
}
