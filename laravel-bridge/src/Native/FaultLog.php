<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Contracts\Container\Container;
use Psr\Log\LoggerInterface;
use QueenMonitor\Text\Mask;
use Throwable;

/** Where monitoring's own troubles go: one line each for a process, and never an exception. */
final class FaultLog
{
    private const MAX_REMEMBERED = 100;

    private const REPEAT_SECONDS = 15;

    /** @var array<string, true> */
    private array $logged = [];

    private string $lastLine = '';

    private int $lastLineAt = 0;

    public function __construct(
        private readonly Container $container,
    ) {}

    public function report(string|Throwable $fault): void
    {
        $line = match (true) {
            is_string($fault) => $fault,
            $fault instanceof Unavailable => $fault->getMessage(),
            // Anyone's message could hold a payload or a password.
            default => $fault::class . " was thrown at {$fault->getFile()}:{$fault->getLine()}. Jobs are not affected.",
        };
        if (!array_key_exists($line, $this->logged) && count($this->logged) < self::MAX_REMEMBERED) {
            $this->logged[$line] = true;
            $this->write($line);
        }
    }

    /** Logs a line of the extension's. It may come again at the next outage, so only an immediate repeat is dropped. */
    public function write(string $line): void
    {
        if ($line === $this->lastLine && (time() - $this->lastLineAt) < self::REPEAT_SECONDS) {
            return;
        }
        [$this->lastLine, $this->lastLineAt] = [$line, time()];
        $line = Mask::setting($line);
        try {
            $this->container->make(LoggerInterface::class)->warning("Queen Monitor: {$line}");
        } catch (Throwable) {
            // The log is often on the same full disk.
            error_log("Queen Monitor: {$line}");
        }
    }
}
