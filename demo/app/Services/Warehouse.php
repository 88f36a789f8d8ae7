<?php

declare(strict_types=1);

namespace App\Services;

use Illuminate\Support\Facades\Http;

/** A partner whose server takes the connection, and then never answers. */
final class Warehouse
{
    public function upload(string $orders): void
    {
        $server = stream_socket_server('tcp://127.0.0.1:0');
        $address = stream_socket_get_name($server, false);
        Http::timeout(150)->withOptions(['proxy' => ''])->post("http://{$address}", [$orders]);
    }
}
