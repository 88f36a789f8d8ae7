<?php

declare(strict_types=1);

namespace Tests\History;

use Tests\Dashboard\Visitor;
use Tests\Support\Services;

final class TrueCauseTest extends HistoryTestCase
{
    public function testMemoryThatEndsInSmallStringsIsPlacedAtTheApplicationsLine(): void
    {
        $app = self::perform($this->app(), 'Order::dispatch(1, ["fill"])');

        [[$cause, $place]] = self::found($app, ['cause', 'place']);
        [$file, $line] = explode(':', $place);
        $this->assertSame(['out_of_memory', 'app/History/Order.php'], [$cause, $file]);
        $this->assertStringContainsString('$lines[', explode("\n", $app->read($file))[$line - 1]);
    }

    public function testABladeErrorAndAMovedLineAreEachOneGroupInAnyReleaseFolder(): void
    {
        $store = Services::storeEnv('redis');
        foreach (['v1' => '', 'v2' => "\n\n", 'v3' => "\n"] as $release => $added) {
            $app = $this->app([...$store, 'QUEEN_MONITOR_RELEASE' => $release]);
            $app->write('resources/views/bill.blade.php', "<p>\n{$added}{{ \$total }}\n</p>\n");
            $app->write('app/History/Order.php', str_replace(
                "\nfinal class",
                "{$added}\nfinal class",
                $app->read('app/History/Order.php'),
            ));
            self::perform($app, 'Order::dispatch(1, ["view"]); Order::dispatch(2, ["logic"])');
        }

        $groups = array_column($app->json('queen:failures')['groups'], null, 'exception');
        $this->assertSame([[3, 3], ['v1', 'v1']], [
            array_column($groups, 'count'),
            array_column($groups, 'first_release'),
        ]);
        $this->assertSame('resources/views/bill.blade.php:3', $groups['Illuminate\View\ViewException']['place']);
        $this->assertCount(1, $groups['Illuminate\View\ViewException']['messages']);
    }

    public function testAJobThatTheListenerEndsIsATimeout(): void
    {
        $app = $this->app();
        $app->run('App\History\Order::dispatch(1, ["hang"])');
        $app->artisan('queue:listen', '--timeout=8');

        $this->assertSame(
            [['timed_out', 'timeout']],
            $this->eventually(static fn() => self::found($app, ['outcome', 'cause']) ?: false),
        );
    }

    public function testNoSecretOfAMessageIsStoredOrShown(): void
    {
        $key = 'sk_live_' . str_repeat('a1B2', 6);
        $app = $this->app(['LOG_CHANNEL' => 'stderr']);
        self::perform($app, <<<PHP
            Order::dispatch(1, ['Basic authentication failed for ada@example.com with {$key}']);
            Order::dispatch(2, ['card 4242424242424242']);
            DB::table('jobs')->where('id', 2)->update(['payload' => DB::raw("replace(payload, 'Order', 'Other')")])
            PHP);

        [$gone, $refused] = self::found($app, 'message');
        $this->assertSays($gone, 'App\History\Other');
        $this->assertSame('Basic authentication failed for [hidden] with sk_live_[hidden]', $refused);
        $this->assertKeptSecret($app, $key, 'ada@example.com', '4242424242424242');
    }

    public function testAnAddressInPlaceOfAConnectionsNameIsNamedAndMasked(): void
    {
        foreach ([
            'QUEEN_MONITOR_REDIS_CONNECTION',
            'QUEEN_MONITOR_STORE',
            'QUEEN_MONITOR_DATABASE_CONNECTION',
        ] as $variable) {
            $app = self::perform($this->app([$variable => 'redis://app:hunter2x9@127.0.0.1:1']), 'Order::dispatch()');
            $health = (new Visitor($app->serve()))->get('/queen/health');

            $this->assertSays($health->text('main'), $variable);
            $this->assertStringNotContainsString('hunter2x9', $health->body . $app->artisan('about')->text());
            $this->assertKeptSecret($app, 'hunter2x9');
        }
    }

    public function testATagsMethodThatThrowsIsLoggedOnce(): void
    {
        $app = $this->app();
        $app->write('app/History/Order.php', str_replace(
            'return ["order:{$this->number}"]',
            'throw new LogicException()',
            $app->read('app/History/Order.php'),
        ));
        self::perform($app, 'Order::dispatch(); Order::dispatch()');

        $this->assertProcessed(2, $app);
        $this->assertLoggedOnce($app, 'App\History\Order', 'tags()', 'LogicException');
    }
}
