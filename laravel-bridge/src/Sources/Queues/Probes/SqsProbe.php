<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Queue\Queue;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Measurement;
use ReflectionMethod;

/** One billed request for each queue, where Laravel's size methods would make three. */
final readonly class SqsProbe
{
    private const WAITING = 'ApproximateNumberOfMessages';

    private const DELAYED = 'ApproximateNumberOfMessagesDelayed';

    private const HIDDEN = 'ApproximateNumberOfMessagesNotVisible';

    public function __construct(
        private Connections $connections,
        private Deadline $deadline,
    ) {}

    /** @param Queue $driver Laravel's SQS driver, or Laravel Cloud's, which passes such calls on to one. */
    public function measure(Queue $driver, Target $target): Measurement
    {
        $timeout = $this->deadline->timeout();
        // By name, because the package does not depend on the AWS SDK.
        $ask = static fn(string $method, string ...$arguments): mixed => method_exists($driver, $method)
            ? (new ReflectionMethod($driver, $method))->invoke($driver, ...$arguments)
            : (new ReflectionMethod($driver, '__call'))->invoke($driver, $method, $arguments);
        $client = (object) $ask('getSqs');
        $answer = (new ReflectionMethod($client, '__call'))->invoke($client, 'getQueueAttributes', [[
            'QueueUrl' => $ask('getQueue', $this->connections->spelling($target)),
            'AttributeNames' => [self::WAITING, self::DELAYED, self::HIDDEN],
            '@http' => ['timeout' => $timeout, 'connect_timeout' => $timeout],
            '@retries' => 0,
        ]]);
        $count = static fn(string $name): int => (int) data_get($answer, "Attributes.{$name}");

        return new Measurement(
            $target,
            pending: $count(self::WAITING),
            delayed: $count(self::DELAYED),
            running: $count(self::HIDDEN),
            oldestWaitSeconds: $count(self::WAITING) === 0 ? 0 : null,
            countsBackoffAsRunning: true,
        );
    }
}
