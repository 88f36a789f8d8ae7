<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Failover;

use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Queue\ManuallyFailedException;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Request;
use QueenMonitor\Native\Requests\FailedOverRequest;
use QueenMonitor\Native\Requests\FallbackFailedRequest;
use QueenMonitor\Native\Requests\SendIfDueRequest;
use QueenMonitor\Native\Requests\VantageRequest;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Settings\SpoolFolder;
use Throwable;

/** Writes what a failover brings to this host's spool. A web host has no worker to send that, so requests do, as they end. */
final readonly class FailoverRecords
{
    private const MAX_MESSAGE_BYTES = 4096;

    public function __construct(
        private Container $container,
        private SpoolFolder $folder,
        private Extension $extension,
    ) {}

    /** @throws Unavailable */
    public function refusal(string $connection, ?string $next, bool $nextHoldsJobs, Throwable $exception): void
    {
        $this->ask(new FailedOverRequest(
            connection: $connection,
            next: $next,
            nextHoldsJobs: $nextHoldsJobs,
            exception: $exception::class,
            message: substr($exception->getMessage(), 0, self::MAX_MESSAGE_BYTES),
        ));
        touch($this->marker());
    }

    /** @throws Unavailable */
    public function failure(string $connection, Job $job, int $microseconds, Throwable $exception): void
    {
        $this->extension->require();
        // Laravel makes this exception itself, for a job that calls `fail()` without one.
        $isManual = $exception instanceof ManuallyFailedException;
        $this->ask(new FallbackFailedRequest(
            connection: $connection,
            queue: $job->getQueue(),
            payload: $job->getRawBody(),
            runtimeUs: $microseconds,
            exception: $isManual ? '' : $exception::class,
            message: substr($exception->getMessage(), 0, self::MAX_MESSAGE_BYTES),
            stack: array_map(intval(...), array_values(unpack('C*', \queen_monitor_pack_stack($exception)) ?: [])),
            peakMemory: memory_get_peak_usage(true),
        ));
        touch($this->marker());
    }

    /** It never throws. */
    public function sendIfOwed(): void
    {
        try {
            // Removed first, so that what another request records meanwhile is owed anew.
            if (!is_file($this->marker()) || !unlink($this->marker())) {
                return;
            }
        } catch (Throwable) {
            // Another request was quicker, or open_basedir hides that folder.
            return;
        }
        try {
            $wasSent = false;
            try {
                $wasSent = $this->ask(new SendIfDueRequest())->wasSent;
            } finally {
                if (!$wasSent) {
                    touch($this->marker());
                }
            }
        } catch (Throwable $fault) {
            $this->container->make(FaultLog::class)->report($fault);
        }
    }

    /** An empty file, for as long as something may be unsent. The spool's own folder may be one that only the extension knows. */
    private function marker(): string
    {
        $user = function_exists('posix_geteuid') ? posix_geteuid() : '';

        return sys_get_temp_dir() . '/queen-monitor-unsent-' . hash('xxh64', "{$user} {$this->folder->path}");
    }

    /**
     * @template T
     * @param Request<T> $request
     * @return T
     * @throws Unavailable
     */
    private function ask(Request $request): mixed
    {
        $this->extension->require();
        try {
            // A worker has its settings already, and would stop counting if a tenant's were to replace them.
            Extension::send(new VantageRequest());
        } catch (Unavailable) {
            $this->container->make(ExtensionSettings::class)->apply();
        }

        return $request->answer(Extension::send($request));
    }
}
