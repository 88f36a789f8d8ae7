<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Queues\QueueTestCase;
use Tests\Support\Testbed;

final class DiscoveryTest extends QueueTestCase
{
    use InOneProcess;

    public function testAQueueThatIsOnlyAskedAboutDoesNotKeepAConnectionThatHasGone(): void
    {
        $rows = $this->scenario($this->app([
            'REDIS_PORT' => Testbed::freePort(),
        ]), 'return $rows(["redis", "mail"], ["database", "drained"]);');

        $this->assertSame(['default' => 0, 'drained' => 0], array_column($rows, 'pending', 'queue'));
    }
}
