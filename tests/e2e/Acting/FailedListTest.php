<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;

final class FailedListTest extends FailedListTestCase
{
    #[TestWith(['postgres'])]
    public function testFiltersAreLiteralAndTakenAsPeopleTypeThem(string $server): void
    {
        $this->assertFiltersAreLiteral($this->appOn($server));
    }

    #[Group('release')]
    #[TestWith(['mariadb'])]
    public function testFiltersAreLiteralAndTakenAsPeopleTypeThemWithMoreClients(string $server): void
    {
        $this->testFiltersAreLiteralAndTakenAsPeopleTypeThem($server);
    }
}
