<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use Tests\Bridge\Support\InOneProcess;
use Tests\Support\TestCase;

final class MonitoredListTest extends TestCase
{
    use InOneProcess;

    public function testWhatCannotBeDoneIsRefusedWithTheReason(): void
    {
        $app = $this->app();
        $app->run(
            'foreach (range(1, 50) as $tag) { Artisan::call("queen:tags", ["action" => "add", "tag" => "$tag"]); }',
        );

        foreach ([
            'At most 50 tags' => ['add', 'one more'],
            'cannot be empty' => ['add', ' '],
            'at most 128 bytes' => ['add', str_repeat('é', 65)],
            'control characters' => ['add', "a\eb"],
            'must be UTF-8' => ['add', "\xff"],
            'Name the tag' => ['show'],
            'must be list, add, remove or show' => ['delete', 'a'],
        ] as $reason => $arguments) {
            $command = $app->artisan('queen:tags', ...$arguments);
            $this->assertSame(1, $command->exitCode, $reason);
            $this->assertStringContainsString($reason, $command->errors());
        }
        $this->assertSame(['monitored' => array_map(strval(...), range(1, 50))], $app->json('queen:tags', 'list'));
    }

    public function testTheCommandSaysWhatItDidAndShowsATagAsText(): void
    {
        $app = $this->app();
        $tag = '<info>App\Order:1</info>';

        foreach ([
            ['show',   'is not monitored'],
            ['add',    'is monitored. Every worker'],
            ['add',    'was already monitored'],
            ['show',   'is monitored, but has no recorded job'],
            ['remove', 'is no longer monitored'],
            ['remove', 'was not monitored'],
        ] as [$action, $sentence]) {
            $this->assertStringContainsString(
                "{$tag} {$sentence}",
                $app->artisan('queen:tags', $action, $tag)->succeeded()->output(),
            );
        }
    }
}
