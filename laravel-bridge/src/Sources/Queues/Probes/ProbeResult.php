<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Measurement;
use QueenMonitor\Text\Shell;
use Throwable;

/** What a probe learnt of one connection. */
final readonly class ProbeResult
{
    /**
     * @param list<Measurement> $asked The queues that it was asked about.
     * @param list<Measurement> $found Other queues that hold jobs, or may.
     */
    public function __construct(
        public array $asked,
        public array $found,
        public Listing $listing,
    ) {}

    /** @param list<Target> $targets */
    public static function failed(string $connection, array $targets, Throwable $fault): self
    {
        return new self(
            array_map(static fn(Target $target): Measurement => Measurement::failed($target, $fault), $targets),
            [],
            self::failedListing($connection, $fault),
        );
    }

    /** For a connection that only its past workers name, which may have been given up. */
    public function offeringToForget(string $connection): self
    {
        $offer = 'If you no longer use it: php artisan queen:prune --connection=' . Shell::word($connection);
        $offered = static fn(Measurement $queue): Measurement => $queue->error === null
            ? $queue
            : new Measurement($queue->target, error: $queue->error, cure: ltrim("{$queue->cure} {$offer}"));

        return new self(array_map($offered, $this->asked), $this->found, $this->listing);
    }

    public static function failedListing(string $connection, Throwable $fault): Listing
    {
        $cause = Measurement::failed(new Target($connection, ''), $fault)->error;

        return new Listing($connection, 'failed', "The queues of {$connection} could not be listed. {$cause}");
    }
}
