<?php

declare(strict_types=1);

namespace Tests\Tags;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class MonitoredListTest extends TestCase
{
    #[DataProviderExternal(Services::class, 'stores')]
    public function testTwentyProcessesAddingAtOnceLoseNoTag(string $store): void
    {
        $app = $this->app(Services::storeEnv($store));
        $tags = array_map(static fn($number) => "tag:{$number}", range(1, 20));
        // Each boots, then waits at the gate, so that their changes really do collide.
        $app->write('add.php', <<<'PHP'
            <?php
            require 'vendor/autoload.php';
            $kernel = (require 'bootstrap/app.php')->make(Illuminate\Contracts\Console\Kernel::class);
            $kernel->all();
            echo 'ready';
            flock($gate = fopen('gate', 'r'), LOCK_SH);
            $status = $kernel->call('queen:tags', ['action' => 'add', 'tag' => $argv[1], '--json' => true]);
            fwrite(STDERR, $kernel->output());
            exit($status);
            PHP);
        $gate = fopen("{$app->path}/gate", 'we');
        flock($gate, LOCK_EX);
        $adders = array_map(static fn($tag) => $app->php('add.php', $tag), $tags);
        $this->eventually(static fn() => array_all($adders, static fn($adder) => $adder->output() === 'ready'), 180);
        flock($gate, LOCK_UN);
        array_map(static fn($adder) => $adder->wait()->succeeded(), $adders);

        $this->assertEqualsCanonicalizing($tags, $app->json('queen:tags', 'list')['monitored']);
    }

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
